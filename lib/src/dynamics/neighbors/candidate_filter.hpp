#pragma once

#include "dynamics/neighbors/patch.hpp"
#include "geometry/periodic_cell.hpp"

namespace carom::dynamics {

/// Sets a bit for each of the patch's candidates whose gap is strictly less than `reach`.
void filter_candidates(const Patch& patch, const BallStore& balls, const PeriodicCell& cell, double reach,
                       parallel::Buffer<std::uint64_t>& in_reach);

/// Ends the contacts whose gap no longer is. Needs no memory.
void drop_parted_pairs(Patch& patch, const BallStore& balls, const PeriodicCell& cell, double reach);

}  // namespace carom::dynamics
