#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "dynamics/step/engine.hpp"

namespace carom::io {

/// What a run's scene said, by which a resume tells what is new in the scene that it is given. The world's
/// own options may differ, since equipment that came later was made to start then.
struct SceneRecord {
  std::vector<Wall> walls{};
  std::vector<Pour> pours{};
  /// All that have been made. None for a world that was not made from a scene.
  std::optional<std::vector<Fill>> fills{};
  /// Of the balls that the scene read from a file, or 0.
  std::uint64_t balls_digest = 0;
  /// As Scene::suggested_dt.
  double suggested_dt = 0;
  /// Hashes of the names of the logs, trajectories and pages that the command has written for this run.
  std::vector<std::uint64_t> file_names{};
  /// Whether this is the step at which the run blew up, or otherwise failed.
  bool has_failed = false;

  /// For options that are as they were given.
  static SceneRecord of(const WorldOptions& options) { return {options.walls, options.pours}; }
};

/// What the world's checkpoints will hold. Only for one that was made from a scene or a checkpoint.
inline SceneRecord& record_of(const World& world) {
  return std::any_cast<SceneRecord&>(dynamics::Engine::of(world).origin);
}

}  // namespace carom::io
