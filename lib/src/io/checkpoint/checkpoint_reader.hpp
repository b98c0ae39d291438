#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "carom/io/checkpoint.hpp"
#include "dynamics/state/contact_router.hpp"
#include "dynamics/state/state_piece.hpp"
#include "io/checkpoint/hdf5_file.hpp"
#include "io/checkpoint/migration.hpp"
#include "io/checkpoint/scene_record.hpp"

namespace carom::io {

/// By a file's first bytes.
bool is_hdf5(std::string_view start);
/// False for a file that is missing, or that a look would disturb, such as a pipe.
bool is_checkpoint(const std::filesystem::path& path);

/// Reads a checkpoint of any format version as one of the current. Every failure throws Error, naming the
/// file.
class CheckpointReader {
 public:
  using Adapt = std::function<void(dynamics::StatePiece&)>;

  explicit CheckpointReader(const std::filesystem::path& path);

  const std::string& name() const { return name_; }
  /// Its state has nothing that grows with the balls.
  const Checkpoint& summary() const { return summary_; }
  /// As World::options() gave them.
  WorldOptions present_options() const;
  const SceneRecord& record() const { return record_; }

  Balls all_balls() const;
  Checkpoint whole() const;

  /// Restores `summary`, and the file's balls and contacts piece by piece. Under MPI each rank takes a share.
  /// `adapt` may change each piece first.
  void restore(World& world, const State& summary, const Adapt& adapt = {}) const;

  /// The same but for the states of pairs, for a world that takes no step.
  void restore_all_but_pairs(World& world, const State& summary, const Adapt& adapt = {}) const;
  /// The summary's, for a world that goes on. Throws Error for a custom law that is not the run's.
  WorldOptions options_with(int threads, std::shared_ptr<const CustomLaw> custom_law) const;

 private:
  /// Visits pieces of the contacts with walls, or of the pairs. Each rank reads a share, and gets those of
  /// its `balls`.
  void for_each_contacts(bool with_wall, const dynamics::BallStore& balls, parallel::Peers& ranks,
                         const std::function<void(dynamics::ContactTable)>& visit) const;
  Balls read_balls(std::uint64_t first, std::uint64_t count) const;
  /// With all else that belongs to a ball. Only version 1 needs `loads`.
  dynamics::StatePiece read_piece(std::uint64_t first, std::uint64_t count,
                                  const std::optional<SummedLoads>& loads) const;
  std::optional<SummedLoads> missing_loads() const;
  dynamics::ContactTable read_contacts(std::uint64_t first, std::uint64_t count) const;
  std::vector<ClumpState> read_clumps(std::uint64_t first, std::uint64_t count) const;
  std::vector<ContactEvent> read_events(std::uint64_t first, std::uint64_t count) const;
  void check_digest(std::uint64_t digest) const;

  std::string name_;
  Hdf5File file_;
  Checkpoint summary_;
  SceneRecord record_;
  /// The rows of each kind.
  std::uint64_t balls_ = 0, external_forces_ = 0, external_torques_ = 0, half_steps_ = 0, contacts_ = 0,
                begun_ = 0, events_ = 0, members_ = 0, clumps_ = 0;
  /// Without their numbers.
  std::vector<dynamics::ContactTable::Column> contact_columns_;
  bool predates_half_steps_ = false;
};

}  // namespace carom::io
