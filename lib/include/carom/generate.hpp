#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "carom/balls.hpp"
#include "carom/export.h"

namespace carom {

/// A kind of scene that generate() can make. The text lives as long as the program.
struct SceneKind {
  std::string_view name;
  std::string_view description;  ///< One line.
  bool standard = false;  ///< One of the eight that speed is quoted on. The others are made to be awkward.
};

/// Every kind, "uniform" first.
CAROM_API std::vector<SceneKind> scene_kinds();

/// The centers and radii of a scene. Except in "sorted", rows are shuffled so that a detector pays for its
/// own sorting. The same arguments give the same bits on every machine. Runs on the threads of the caller's
/// TBB arena. Throws Error for an unknown name or more than 2^32 - 1 balls.
CAROM_API Balls generate(std::string_view name, std::size_t count, std::uint64_t seed = 1);

}  // namespace carom
