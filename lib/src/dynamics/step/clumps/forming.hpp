#pragma once

#include "dynamics/step/setup.hpp"

namespace carom::dynamics {

/// Makes rigid bodies of admitted balls, which have all the balls of their clumps, and may move them to other
/// slots. `restore(lead)` may give a clump its body instead, and says whether it has. Throws Error for a
/// clump that is not valid.
void form_clumps(const Setup& setup, BallStore& balls, parallel::FunctionRef<bool(Slot)> restore);

/// Throws Error if a clump among the `added` has the number of one that is there. All processes call it
/// together.
void check_clumps_are_new(const BallStore& added, const BallStore& present, Decomposition& ranks);

/// Throws Error if a clump that reaches so far from its center could meet its own image, which it would
/// ignore.
void check_clump_fits(const std::string& name, double reach, const PeriodicCell& cell);

}  // namespace carom::dynamics
