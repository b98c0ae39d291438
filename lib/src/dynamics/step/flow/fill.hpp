#pragma once

#include <vector>

#include "dynamics/step/engine.hpp"

namespace carom::dynamics {

/// A larger fill is placed slab by slab, so that no process holds all of it. Changing this changes results.
inline constexpr std::uint64_t kUsualBallsInSlab = 1 << 17;

/// Adds the balls of a fill and returns the ids of this process's share. Throws Error as "<name>: ...", and
/// adds none, unless all fit.
std::vector<Id> fill(const Fill& fill, Engine& engine, const std::string& name = "fill",
                     std::uint64_t usual_in_slab = kUsualBallsInSlab);

/// Throws Error as "<name>: ..." for an option out of range. Whether the balls fit shows only when they are
/// placed.
void check_fill(const Fill& fill, const Setup& setup, const std::string& name);

}  // namespace carom::dynamics
