#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "carom/shapes.hpp"
#include "geometry/contact_rule.hpp"
#include "geometry/separation.hpp"

namespace carom {

/// The point of a surface that is nearest to a ball's center, as seen from there.
struct ClosestPoint {
  Vec3 normal;  ///< Of unit length, toward the center.
  double distance;
};

inline ClosestPoint closest_at(Vec3 nearest, Vec3 center) {
  const Separation apart = separation(center - nearest, true);
  return {apart.normal, apart.distance};
}

/// `a * b - c * d` to within two ulps, by Kahan's method. A fused multiply-add has the same bits everywhere.
inline double difference_of_products(double a, double b, double c, double d) {
  const double product = c * d;
  return std::fma(a, b, -product) - std::fma(c, d, -product);
}

/// A triangle that has an area.
struct Facet {
  Triangle corners;
  Vec3 normal;

  /// Nothing for a triangle too thin to have a reliable normal.
  static std::optional<Facet> of(const Triangle& corners);

  ClosestPoint closest_point(Vec3 center) const;
};

/// The point nearest to `point` on the segment between two that differ.
inline Vec3 nearest_on_segment(Vec3 from, Vec3 to, Vec3 point) {
  const Vec3 along = to - from;
  return from + std::clamp(dot(point - from, along) / dot(along, along), 0.0, 1.0) * along;
}

/// Of any triangle, however thin.
ClosestPoint closest_point(const Triangle& triangle, Vec3 center);

/// A ball touches a triangle if it touches its closest point.
bool touch(const ContactRule& rule, const Sphere& ball, const Triangle& triangle);
/// A box does if, once grown by the margin, no plane separates the two.
bool touch(const ContactRule& rule, const Box& box, const Triangle& triangle);

}  // namespace carom
