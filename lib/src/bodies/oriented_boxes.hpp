#pragma once

#include "carom/box.hpp"
#include "geometry/contact_rule.hpp"
#include "geometry/frame.hpp"

namespace carom::bodies {

/// The axis-aligned bounds, outside `frame`, of a box that is given in it.
Box bounds_outside(const Frame& frame, const Box& box);

/// Whether the axis-aligned box `a` touches the box `b`, which is given in `b_frame`. Each is first grown by
/// half the margin, which for parallel boxes is the rule for axis-aligned ones.
bool oriented_touch(const SearchOptions& options, const Box& a, const Frame& b_frame, const Box& b);

}  // namespace carom::bodies
