#pragma once

#include <string_view>
#include <unordered_map>

#include "carom/io/checkpoint.hpp"
#include "dynamics/state/state_piece.hpp"
#include "io/checkpoint/scene_record.hpp"

// All that is known of earlier format versions.
namespace carom::io {

/// One that a version lacks is read as if it had no rows.
bool has_dataset(std::uint64_t version, bool predates_half_steps, std::string_view name);

/// A file without half steps has each contact's force instead, and their sums are the balls' loads.
class SummedLoads {
 public:
  static bool are_needed(const Checkpoint& summary);

  explicit SummedLoads(dynamics::ContactTable contacts);

  /// The velocities of the middle of the step come from taking its closing kick back.
  void give_half_steps(dynamics::StatePiece& piece, const WorldOptions& options) const;

 private:
  std::unordered_map<Id, HalfStep> sums_;
};

/// Turns what was read from a checkpoint into what this release would have saved.
void migrate(Checkpoint& summary, SceneRecord& record, std::uint64_t version);

}  // namespace carom::io
