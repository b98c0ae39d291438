#pragma once

#include <span>

#include "bvh/hierarchy.hpp"
#include "parallel/team.hpp"

namespace carom::bvh {

/// Sets every box from the shapes, which are by slot. Returns false if the hierarchy has decayed since it was
/// new, and must be built again before it is used.
template <class Shape>
bool fit_boxes(std::span<const Shape> shapes, bool is_new, const parallel::Team& team, Hierarchy& hierarchy);

}  // namespace carom::bvh
