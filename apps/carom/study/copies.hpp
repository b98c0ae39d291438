#pragma once

#include "carom/balls.hpp"
#include "carom/world_options.hpp"

// Weak scaling takes one copy of the input for each thread.
namespace carom::command {

/// Copies of the balls in a row along `axis`. A periodic cell grows to hold them; in open space they stand
/// apart.
Balls side_by_side(const Balls& balls, int copies, std::size_t axis, Domain& domain);

/// One along which a world's equipment is the same everywhere.
/// Throws Error, and says why, if there is none.
std::size_t free_axis(const WorldOptions& options);

}  // namespace carom::command
