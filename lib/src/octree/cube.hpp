#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "geometry/shape_math.hpp"

namespace carom::octree {

/// Beyond every padded box, and still small enough to square.
inline constexpr double kFar = 0x1p503;
inline constexpr Box kEverywhere{{-kFar, -kFar, -kFar}, {kFar, kFar, kFar}};
inline constexpr Box kNowhere{kEverywhere.max, kEverywhere.min};

inline Vec3 least(Vec3 a, Vec3 b) { return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)}; }
inline Vec3 greatest(Vec3 a, Vec3 b) { return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)}; }
inline Box clip(const Box& a, const Box& b) { return {greatest(a.min, b.min), least(a.max, b.max)}; }

/// Bit k is set where a <= b along axis k. Comparisons of boxes are unpredictable, so none branches.
inline unsigned axes_in_order(Vec3 a, Vec3 b) {
  return unsigned{a.x <= b.x} | unsigned{a.y <= b.y} << 1U | unsigned{a.z <= b.z} << 2U;
}
inline constexpr unsigned kAllAxes = 7;

inline bool meet(const Box& a, const Box& b) {
  return (axes_in_order(a.min, b.max) & axes_in_order(b.min, a.max)) == kAllAxes;
}
inline bool holds(const Box& outer, const Box& inner) {
  return (axes_in_order(outer.min, inner.min) & axes_in_order(inner.max, outer.max)) == kAllAxes;
}

/// Calls `visit(k)` for each set bit k.
template <class Visit>
void for_each_bit(unsigned bits, const Visit& visit) {
  for (; bits != 0; bits &= bits - 1) visit(static_cast<unsigned>(std::countr_zero(bits)));
}

/// A cube whose width is a power of two, and which is either aligned to that width or centered on the origin.
/// Such cubes nest, and their faces are exact at any scale. Along an axis that is not split, a cube is
/// endless.
///
/// Octant k is the upper half along each axis whose bit is set in k. Every box here includes its greatest
/// corner, so a lower half ends on the last double below the center, and each point is in one octant only.
class Cube {
 public:
  /// The smallest that holds `box`. Bit k of `axes` says whether axis k is split.
  static Cube around(const Box& box, unsigned axes);

  const Box& bounds() const { return bounds_; }
  bool centered_on_origin() const { return centered_on_origin_; }

  /// Whether a box is too wide for an octant.
  bool keeps(const Box& box) const {
    const Vec3 size{box.max.x - box.min.x, box.max.y - box.min.y, box.max.z - box.min.z};
    return (~axes_in_order(size, {half_width_, half_width_, half_width_}) & axes_) != 0;
  }

  /// Bit k is set if `box` reaches into octant k.
  unsigned octants(const Box& box) const {
    const auto halves = [](double min, double max, double center, unsigned lower) {
      return (unsigned{min < center} * lower) | (unsigned{max >= center} * (lower ^ 0xFFU));
    };
    return halves(box.min.x, box.max.x, center_.x, 0x55) & halves(box.min.y, box.max.y, center_.y, 0x33) &
           halves(box.min.z, box.max.z, center_.z, 0x0F);
  }

  /// A distance that each face of `box` can move without changing how this cube holds its `piece`.
  double clearance(const Box& box, const Box& piece) const;

  Box octant(unsigned k) const {
    Box half = bounds_;
    (k & 1U) != 0 ? half.min.x = center_.x : half.max.x = below_center_.x;
    (k & 2U) != 0 ? half.min.y = center_.y : half.max.y = below_center_.y;
    (k & 4U) != 0 ? half.min.z = center_.z : half.max.z = below_center_.z;
    return half;
  }

 private:
  Box bounds_ = kEverywhere;
  Vec3 center_{2 * kFar, 2 * kFar, 2 * kFar};  // Along an axis that is not split, all is in the lower half.
  Vec3 below_center_ = kEverywhere.max;
  double half_width_ = 0;
  unsigned axes_ = 0;
  bool centered_on_origin_ = false;
};

/// The double before `value`.
double just_below(double value);

/// A region with its upper faces, which belong to its neighbors: for geometry between the doubles.
Box with_upper_faces(const Box& region);

}  // namespace carom::octree
