#pragma once

#include <span>

#include "bvh/hierarchy.hpp"
#include "carom/pair.hpp"
#include "parallel/team.hpp"

namespace carom::bvh {

/// Gives a hierarchy that has only its least radius its nodes and frames, but no boxes yet. Returns the row
/// of each slot. Neither depends on the threads.
template <class Shape>
parallel::Buffer<Row> build_nodes(std::span<const Shape> shapes, const parallel::Team& team,
                                  Hierarchy& hierarchy);

}  // namespace carom::bvh
