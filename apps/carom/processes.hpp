#pragma once

#include <functional>

#include "carom/io/checkpoint.hpp"
#include "io/scene/world_maker.hpp"
#include "parallel/peers.hpp"
#include "report.hpp"
#include "subcommands.hpp"

namespace carom::command {

struct MessageCost {
  double exchange_seconds = 0;
  double wait_seconds = 0;
  std::uint64_t exchanges = 0;
  std::uint64_t collectives = 0;
  std::uint64_t bytes_sent = 0;

  void add(MessageCost from, MessageCost to) {
    exchange_seconds += to.exchange_seconds - from.exchange_seconds;
    wait_seconds += to.wait_seconds - from.wait_seconds;
    exchanges += to.exchanges - from.exchanges;
    collectives += to.collectives - from.collectives;
    bytes_sent += to.bytes_sent - from.bytes_sent;
  }
};

/// What differs between one process and the ranks of carom-mpi. This base is for one. All processes make each
/// call together.
class Processes : public io::WorldMaker {
 public:
  /// The first writes the files.
  bool is_first() const { return share().number == 0; }
  virtual parallel::Peers& peers() { return alone_; }
  /// If `work` throws in any, this throws in all, and they can go on together.
  virtual void together(const std::function<void()>& work) { work(); }
  /// For a count of 0, which asks for the default.
  virtual int threads(int asked) const { return asked; }

  virtual void contacts(const ContactsArguments& arguments) { command::contacts(arguments); }

  virtual void write_checkpoint(const std::string& path, const World& world,
                                std::optional<std::uint64_t> last_step) {
    io::write_checkpoint(path, world, last_step);
  }

  /// All of them, in order, on the first.
  virtual Balls balls_of(const World& world) { return world.balls(); }
  virtual std::vector<LiveContact> contacts_of(const World& world) { return world.contacts(); }
  virtual std::vector<Bond> bonds_of(const World& world) { return world.bonds(); }

  /// So far, in this process.
  virtual MessageCost message_cost() const { return {}; }
  /// Of `seconds` of steps, of which `messages` were for those.
  virtual void add_costs(Report& /*report*/, const World& /*world*/, double /*seconds*/,
                         MessageCost /*messages*/) {}

 private:
  parallel::Peers alone_;
};

}  // namespace carom::command
