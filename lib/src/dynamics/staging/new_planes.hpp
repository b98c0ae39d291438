#pragma once

#include <span>

#include "dynamics/step/snapshot.hpp"

namespace carom::dynamics {

/// Throws Error if a free ball's center is behind a plane among the walls that a stage `adds`. A lid that is
/// too low or faces away would throw those balls out. All processes call it together.
void check_new_planes(std::span<const Wall> adds, const Snapshot& world);

}  // namespace carom::dynamics
