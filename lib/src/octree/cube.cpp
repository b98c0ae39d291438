#include "octree/cube.hpp"

#include <cmath>
#include <limits>

namespace carom::octree {
namespace {

/// Below the padding of any box, and large enough that no coordinate over it overflows.
constexpr double kLeastWidth = 0x1p-512;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

double power_of_two_above(double value) { return std::ldexp(2.0, std::ilogb(std::max(value, kLeastWidth))); }

/// The greatest multiple of `width` that is not above `x`.
double floor_to(double x, double width) {
  const double low = std::floor(x / width) * width;
  return low > x ? low - width : low;  // A tiny negative quotient underflows to zero.
}

/// The least width, from `width` up, of an aligned interval that holds two numbers of one sign.
double aligned_width(double min, double max, double width) {
  width = std::max(width, 0.5 * power_of_two_above(max - min));
  while (floor_to(min, width) != floor_to(max, width)) width *= 2;
  return width;
}

}  // namespace

double just_below(double value) { return std::nextafter(value, -kInfinity); }

Box with_upper_faces(const Box& region) {
  return {region.min, {-just_below(-region.max.x), -just_below(-region.max.y), -just_below(-region.max.z)}};
}

Cube Cube::around(const Box& box, unsigned axes) {
  Cube cube;
  cube.axes_ = axes;
  double reach = 0;
  for_each_bit(axes, [&](unsigned axis) {
    cube.centered_on_origin_ |= box.min[axis] < 0 && box.max[axis] >= 0;
    reach = std::max({reach, -box.min[axis], box.max[axis]});
  });

  double width = cube.centered_on_origin_ ? 2 * power_of_two_above(reach) : kLeastWidth;
  if (!cube.centered_on_origin_) {
    for_each_bit(axes, [&](unsigned axis) { width = aligned_width(box.min[axis], box.max[axis], width); });
  }
  cube.half_width_ = 0.5 * width;

  for_each_bit(axes, [&](unsigned axis) {
    const double low = cube.centered_on_origin_ ? -cube.half_width_ : floor_to(box.min[axis], width);
    // Far from the origin the width may be less than an ulp. The cube is then one double thick, and not
    // split.
    const double last = std::max(low, just_below(low + width));
    cube.bounds_.min[axis] = low;
    cube.bounds_.max[axis] = last;
    cube.center_[axis] = last > low ? low + cube.half_width_ : -just_below(-low);
    cube.below_center_[axis] = just_below(cube.center_[axis]);
  });
  return cube;
}

double Cube::clearance(const Box& box, const Box& piece) const {
  const auto gaps = [](Vec3 a, Vec3 b) {
    return Vec3{std::abs(a.x - b.x), std::abs(a.y - b.y), std::abs(a.z - b.z)};
  };
  Vec3 gap = 0.5 * gaps(piece.max - piece.min, {half_width_, half_width_, half_width_});
  for (const Vec3& plane : {bounds_.min, center_, bounds_.max}) {
    gap = least(gap, least(gaps(box.min, plane), gaps(box.max, plane)));
  }
  double clearance = half_width_;
  for_each_bit(axes_, [&](unsigned axis) { clearance = std::min(clearance, gap[axis]); });
  return clearance - 0x1p-40 * half_width_;  // Far more than the gaps were rounded by.
}

}  // namespace carom::octree
