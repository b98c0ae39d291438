#pragma once

#include <vector>

#include "dynamics/step/snapshot.hpp"

namespace carom::dynamics {

/// The `dt` of a world that is only asked for a step: so short that no limit on what happens in one
/// applies.
inline constexpr double kProbingStep = 1e-100;

/// For the world's balls as they are now, and those to come. None if nothing sets a scale of time.
std::optional<double> suggested_step(const Snapshot& world, std::span<const Fill> fills);

}  // namespace carom::dynamics
