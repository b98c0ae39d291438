#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "carom/world_options.hpp"

namespace carom::io {

/// What a run's scene said, by which a resume tells what is new in the scene that it is given. The world's
/// own options may differ, since equipment that came later was made to start then.
struct SceneRecord {
  std::vector<Wall> walls{};
  /// For each wall: what takes its shape from the scene to the world's options.
  std::vector<Pose> wall_moves{};
  std::vector<Pour> pours{};
  /// All that have been made. None for a world that was not made from a scene.
  std::optional<std::vector<Fill>> fills{};
  /// A hash of the name of the file of balls, or 0.
  std::uint64_t ball_file = 0;
  /// As Scene::suggested_dt.
  double suggested_dt = 0;

  /// For options that are as they were given.
  static SceneRecord of(const WorldOptions& options) {
    return {options.walls, std::vector<Pose>(options.walls.size()), options.pours};
  }
};

}  // namespace carom::io
