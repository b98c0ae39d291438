#pragma once

#include "carom/io/checkpoint.hpp"
#include "carom/io/scene.hpp"
#include "report.hpp"
#include "subcommands.hpp"

namespace carom::command {

/// What differs between one process and the ranks of carom-mpi. This base is for one. All processes make each
/// call together.
class Processes {
 public:
  Processes() = default;
  Processes(const Processes&) = delete;
  Processes& operator=(const Processes&) = delete;
  virtual ~Processes() = default;

  /// The first writes the files.
  virtual bool is_first() const { return true; }
  /// The greatest of their values, so that all decide alike.
  virtual std::uint64_t agree(std::uint64_t value) { return value; }
  /// For a count of 0, which asks for the default.
  virtual int threads(int asked) const { return asked; }

  virtual void contacts(const ContactsArguments& arguments) { command::contacts(arguments); }

  virtual io::Scene read_scene(const std::string& path) { return io::read_scene(path); }
  /// A process's share of balls that all have.
  virtual Balls share(Balls balls) { return balls; }
  virtual World make_world(const io::Scene& scene) { return io::make_world(scene); }
  virtual io::Checkpoint read_checkpoint(const std::string& path) { return io::read_checkpoint(path); }
  virtual void write_checkpoint(const std::string& path, const World& world, std::uint64_t last_step) {
    io::write_checkpoint(path, world, last_step);
  }

  /// All of them, in order, on the first.
  virtual Balls balls_of(const World& world) { return world.balls(); }
  virtual std::vector<LiveContact> contacts_of(const World& world) { return world.contacts(); }
  virtual void add_costs(Report& /*report*/, const World& /*world*/) {}
};

}  // namespace carom::command
