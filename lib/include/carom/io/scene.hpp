#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "carom/balls.hpp"
#include "carom/world_options.hpp"

namespace carom::io {

/// A run, as a scene file states it: give `world` to a World, add `balls`, and take `steps`.
struct Scene {
  WorldOptions world{};
  /// With the scene's density and frozen types applied.
  Balls balls{};
  std::filesystem::path balls_file{};
  std::optional<std::uint64_t> steps{};
  /// Whether the file gave no `dt`, so that `world.dt` is from suggest_dt().
  bool dt_is_suggested = false;
};

/// Reads a TOML scene and the file of balls that it names. Throws Error, naming the file, line and key, for
/// a value that is missing or out of range, and for an unknown key, whose nearest known one it suggests.
Scene read_scene(const std::filesystem::path& path);

}  // namespace carom::io
