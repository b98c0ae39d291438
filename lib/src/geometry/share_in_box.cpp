#include "geometry/share_in_box.hpp"

#include <algorithm>
#include <bit>
#include <numbers>

#include "geometry/shape_math.hpp"
#include "numeric/portable_math.hpp"

namespace carom {
namespace {

/// The volume of the unit ball that is beyond `corner` along all three axes. By the divergence theorem it is
/// a third of the curved area, which Gauss and Bonnet give, less each flat face times its distance.
double volume_beyond(Vec3 corner) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (corner[axis] >= 0) continue;
    Vec3 mirrored = corner;
    mirrored[axis] = -corner[axis];
    corner[axis] = 0;
    return 2 * volume_beyond(corner) - volume_beyond(mirrored);
  }
  if (dot(corner, corner) >= 1) return 0;
  double sum = -std::numbers::pi;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double a = corner[axis];
    const double b = corner[(axis + 1) % 3];
    const double c = corner[(axis + 2) % 3];
    // Where the two edges of the face at `a` leave the ball.
    const double b_out = std::sqrt(std::max(1 - a * a - c * c, 0.0));
    const double c_out = std::sqrt(std::max(1 - a * a - b * b, 0.0));
    const double arc = portable::atan2(c_out, b) - portable::atan2(c, b_out);
    const double face = 0.5 * ((1 - a * a) * arc - b * (c_out - c) - c * (b_out - b));
    sum += portable::atan2(c_out, a * b) - a * (arc + face);
  }
  return sum / 3;
}

}  // namespace

double share_in_box(const Sphere& ball, const Box& box) {
  const Box unit{(box.min - ball.center) / ball.radius, (box.max - ball.center) / ball.radius};
  if (std::max({unit.min.x, unit.min.y, unit.min.z}) <= -1 &&
      std::min({unit.max.x, unit.max.y, unit.max.z}) >= 1)
    return 1;
  if (length(nearest_point(unit, {})) >= 1) return 0;
  const std::array<Vec3, 8> corners = corners_of(unit);
  double volume = 0;
  for (unsigned k = 0; k < corners.size(); ++k)
    volume += (std::popcount(k) % 2 == 0 ? 1 : -1) * volume_beyond(corners[k]);
  return std::clamp(volume / (4 * std::numbers::pi / 3), 0.0, 1.0);
}

}  // namespace carom
