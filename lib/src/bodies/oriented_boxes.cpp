#include "bodies/oriented_boxes.hpp"

#include <algorithm>

#include "geometry/shape_math.hpp"

namespace carom::bodies {
namespace {

constexpr std::array<Vec3, 3> kUnitAxes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// The range of `offset + dot(direction, point)` over a box, as a box on the x axis.
Box shadow(const Box& box, Vec3 direction, double offset) {
  Vec3 low = box.min;
  Vec3 high = box.max;
  for (std::size_t axis = 0; axis < 3; ++axis)
    if (direction[axis] < 0) std::swap(low[axis], high[axis]);
  return {{offset + dot(direction, low), 0, 0}, {offset + dot(direction, high), 0, 0}};
}

Box shadow_outside(const Frame& frame, const Box& box, Vec3 direction) {
  return shadow(box, frame.direction_in(direction), dot(direction, frame.origin));
}

}  // namespace

Box bounds_outside(const Frame& frame, const Box& box) {
  const Box x = shadow_outside(frame, box, kUnitAxes[0]);
  const Box y = shadow_outside(frame, box, kUnitAxes[1]);
  const Box z = shadow_outside(frame, box, kUnitAxes[2]);
  return {{x.min.x, y.min.x, z.min.x}, {x.max.x, y.max.x, z.max.x}};
}

// Two boxes are apart exactly when their shadows are, on a face's normal or across an edge of each. Both are
// projected on the very direction that was computed, so even one that is all rounding error, as between
// nearly parallel edges, cannot part boxes that overlap.
bool oriented_touch(const SearchOptions& options, const Box& a, const Frame& b_frame, const Box& b) {
  // Edges closer to parallel than this add nothing to the faces' normals, and their shadows may underflow.
  constexpr double kLeastSine = 0x1p-60;

  const ContactRule rule({.strict = options.strict});
  const Box wide_a = grown(a, 0.5 * options.margin);
  const Box wide_b = grown(b, 0.5 * options.margin);
  const auto separates = [&](Vec3 direction) {
    return largest_component(direction) >= kLeastSine &&
           !rule.meet_along(shadow(wide_a, direction, 0), shadow_outside(b_frame, wide_b, direction), 0);
  };
  if (std::ranges::any_of(kUnitAxes, separates) || std::ranges::any_of(b_frame.axes, separates)) return false;
  for (const Vec3& a_edge : kUnitAxes)
    for (const Vec3& b_edge : b_frame.axes)
      if (separates(cross(a_edge, b_edge))) return false;
  return true;
}

}  // namespace carom::bodies
