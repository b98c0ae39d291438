#pragma once

#include <optional>
#include <string>
#include <vector>

#include "carom/io/checkpoint.hpp"
#include "dynamics/state/state_piece.hpp"
#include "io/checkpoint/scene_record.hpp"
#include "io/scene/read_scene.hpp"

namespace carom::io {

/// How a run goes on from a checkpoint under a scene that may have changed. What was there goes on from where
/// it is, and what is new starts now. Equipment is known by what it is, and not by its place in the file.
class Continuation {
 public:
  /// Throws Error where it is unclear what the scene means.
  Continuation(const StatedScene& scene, const Checkpoint& saved, const SceneRecord& saved_record);

  /// Renumbers the walls in a piece of the saved state, and drops the contacts with those that are gone.
  /// Throws Error for a ball that the scene would freeze.
  void adapt(dynamics::StatePiece& piece) const;

  /// With the scene's `dt`, if it states one.
  WorldOptions options;
  State summary;
  SceneRecord record;
  /// Their places among the scene's.
  std::vector<std::size_t> new_fills;
  /// The names of what the scene has changed, apart from `dt`.
  std::vector<std::string> changes;
  /// Whether a wall, pour or outlet has another number than before.
  bool is_renumbered = false;
  /// Sentences that say what has become of each change.
  std::vector<std::string> notes;

 private:
  /// For a run whose stages have begun, which match_stages() has found unchanged.
  void keep_equipment(const Checkpoint& saved);
  void take_walls(const Checkpoint& saved, const SceneRecord& saved_record);
  void take_pours(const Checkpoint& saved, const SceneRecord& saved_record);
  void take_outlets(const Checkpoint& saved);
  void take_measurements(const Checkpoint& saved);
  void take_fills(const Scene& scene, const SceneRecord& saved_record);
  void start_now(const std::string& name, double& start, double stop);

  void note_places(const std::vector<std::optional<std::size_t>>& saved_places);

  double now_;
  /// Empty where the scene lists the balls that it would freeze, which then differ from the saved ones.
  std::vector<std::uint64_t> frozen_types_;
  /// For each saved wall: its place among the scene's.
  std::vector<std::optional<std::size_t>> wall_places_;
};

}  // namespace carom::io
