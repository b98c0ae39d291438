#pragma once

#include <algorithm>

#include "carom/world.hpp"

// A valid input may ask for a billion balls, which a fuzzer would take for a hang.
namespace carom::fuzz {

inline constexpr std::uint64_t kMostGrains = 12;

inline void keep_small(std::vector<Fill>& fills) {
  for (Fill& fill : fills)
    fill = {fill.region, fill.grains, std::min(fill.count.value_or(kMostGrains), kMostGrains)};
}

inline void keep_small(std::vector<Pour>& pours) {
  for (Pour& pour : pours) pour.count = std::min(pour.count.value_or(kMostGrains), kMostGrains);
}

inline void keep_small(WorldOptions& options) {
  options.threads = 1;
  keep_small(options.pours);
  for (Stage& stage : options.stages) {
    keep_small(stage.fills);
    keep_small(stage.pours);
  }
  for (Field& field : options.fields) {
    for (std::uint32_t& bins : field.bins) bins = std::min(bins, 4U);
  }
}

/// Takes so many steps, and looks at all that they give.
inline void run_briefly(World& world, std::uint64_t steps) {
  world.step(steps);
  world.probes();
  world.fields();
  world.bonds();
  world.warnings();
}

}  // namespace carom::fuzz
