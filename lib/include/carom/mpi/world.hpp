#pragma once

#include <mpi.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "carom/export.h"
#include "carom/mpi/rank_stats.hpp"
#include "carom/world.hpp"

namespace carom::mpi {

/// A carom::World whose balls are spread over ranks, with the same bits for any number of them.
///
/// All ranks make each call together, with the same arguments but for their own balls, and get the result for
/// the whole world. If a call fails on any, it throws the same Error on all. A step that blows up, or whose
/// coupling throws, is completed on all. After any other failure in a step the world is of no further use,
/// and refuses to write a checkpoint.
class CAROM_API World {
 public:
  /// Talks on a duplicate of `communicator`. MPI must be initialized, and must outlive the world. Refuses
  /// `record_events`.
  explicit World(MPI_Comm communicator, const WorldOptions& options = {});
  /// Goes on from a checkpoint that any number of ranks, or a carom::World, has written.
  static World from_checkpoint(MPI_Comm communicator, const std::filesystem::path& path, int threads = 0,
                               std::shared_ptr<const CustomLaw> custom_law = {});
  World(World&&) noexcept;
  World& operator=(World&&) noexcept;
  ~World();

  /// Each rank adds any balls, and gets their ids. Those without are numbered on, rank by rank.
  std::vector<Id> add(const Balls& balls);
  void fill(const Fill& fill);
  /// As carom::World::set_coupling. Each rank gives its own function, or all give none, and it sees the balls
  /// that the rank has at the time. It must send no messages.
  void set_coupling(Coupling coupling);
  void set_options(const WorldOptions& options);
  void move_wall(std::size_t number, const Pose& pose);
  void step(std::uint64_t count = 1);
  void run();
  std::uint64_t run_stage(std::uint64_t most = ~std::uint64_t{0});

  std::uint64_t size() const;
  std::uint64_t digest() const;
  std::uint64_t contact_count() const;
  std::uint64_t bond_count() const;
  Measures measure(const std::optional<Box>& region = {}) const;
  std::vector<ProbeValue> probes() const;
  std::vector<ProbeValue> probe(const Probe& probe) const;
  std::vector<FieldValues> fields() const;
  double peak_overlap() const;
  std::vector<WallLoad> wall_loads() const;
  void restart_averages();
  std::vector<WallLoad> mean_wall_loads() const;
  std::vector<std::string> warnings() const;
  /// The first rank writes it, from a piece of one rank's balls at a time.
  void write_checkpoint(const std::filesystem::path& path, std::optional<std::uint64_t> last_step = {}) const;

  // These send no messages, so any rank may call them alone.

  /// The balls that this rank has now, by ascending id.
  Balls own_balls() const;
  /// A clump is always on one rank.
  std::vector<Clump> own_clumps() const;
  /// Its balls with no copy, as carom::World::view.
  WorldView own_view() const;
  /// Of this rank. The stages leave out its messages.
  const WorldStats& stats() const;
  std::uint64_t steps() const;
  double time() const;
  std::size_t stage() const;
  std::vector<Pose> wall_poses() const;
  std::vector<Tally> pour_tallies() const;
  std::vector<Tally> outlet_tallies() const;
  const WorldOptions& options() const;
  RankStats rank_stats() const;

 private:
  struct CAROM_PRIVATE Impl;
  explicit World(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace carom::mpi
