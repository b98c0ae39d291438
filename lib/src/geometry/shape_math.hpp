#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>

#include "carom/shapes.hpp"
#include "geometry/contact_rule.hpp"
#include "geometry/vec3_math.hpp"

namespace carom {

inline double largest_component(Vec3 v) { return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}); }

/// The greatest power of two that does not exceed a positive number. Dividing by it is exact.
inline double power_of_two_in(double value) {
  constexpr std::uint64_t kExponent = 0x7FF0'0000'0000'0000;
  const auto bits = std::bit_cast<std::uint64_t>(value);
  return std::bit_cast<double>((bits & kExponent) != 0 ? bits & kExponent : std::bit_floor(bits));
}

/// Bit k of a corner's place says that it is the greatest along axis k.
inline std::array<Vec3, 8> corners_of(const Box& box) {
  std::array<Vec3, 8> corners;
  for (std::size_t k = 0; k < corners.size(); ++k) {
    for (std::size_t axis = 0; axis < 3; ++axis)
      corners[k][axis] = ((k >> axis & 1) != 0 ? box.max : box.min)[axis];
  }
  return corners;
}

inline BallView view_of(std::span<const Sphere> balls) {
  static_assert(sizeof(Sphere) == 4 * sizeof(double));
  return BallView::from_rows(reinterpret_cast<const double*>(balls.data()), balls.size());
}

/// A sphere whose radius is not a number touches nothing, and stands for no ball.
inline bool is_present(const Sphere& ball) { return !std::isnan(ball.radius); }

inline Vec3 middle(const Box& box) { return 0.5 * (box.min + box.max); }

inline Vec3 nearest_point(const Box& box, Vec3 to) {
  return {std::clamp(to.x, box.min.x, box.max.x), std::clamp(to.y, box.min.y, box.max.y),
          std::clamp(to.z, box.min.z, box.max.z)};
}

/// The least box that holds both.
inline Box joined(const Box& a, const Box& b) {
  return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y), std::min(a.min.z, b.min.z)},
          {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y), std::max(a.max.z, b.max.z)}};
}

inline Box grown(const Box& box, Vec3 by) { return {box.min - by, box.max + by}; }
inline Box grown(const Box& box, double by) { return grown(box, Vec3{by, by, by}); }

inline Box bounds_of(const Triangle& triangle) {
  const auto& [a, b, c] = triangle;
  return joined(joined({a, a}, {b, b}), {c, c});
}

/// The box that stands for a solid. Its faces are rounded to nearest: that keeps their order, so the boxes of
/// solids that touch do meet, but a face may lie half an ulp inside the solid.
inline Box outer_box(const Sphere& ball, const ContactRule& rule) {
  return grown({ball.center, ball.center}, rule.outer_radius(ball.radius));
}
inline Box outer_box(const Box& box, const ContactRule& rule) { return grown(box, rule.outer_radius(0)); }

inline Vec3 center_of(const Sphere& ball) { return ball.center; }
inline Vec3 center_of(const Box& box) { return middle(box); }
/// From a corner, so that rounding goes by the triangle's size and not by its place.
inline Vec3 center_of(const Triangle& triangle) {
  const auto& [a, b, c] = triangle;
  return a + ((b - a) + (c - a)) / 3;
}

/// The shape whose points are `move(point)`, which shifts and does not turn.
template <class Move>
Sphere moved(const Sphere& ball, const Move& move) {
  return {move(ball.center), ball.radius};
}
template <class Move>
Box moved(const Box& box, const Move& move) {
  return {move(box.min), move(box.max)};
}
template <class Move>
Triangle moved(const Triangle& triangle, const Move& move) {
  return {move(triangle[0]), move(triangle[1]), move(triangle[2])};
}

inline bool touch(const ContactRule& rule, const Box& a, const Box& b) { return rule.touch(a, b); }

inline bool touch(const ContactRule& rule, const Sphere& a, const Sphere& b) {
  return rule.touch(a.center, a.radius, b.center, b.radius);
}

inline bool touch(const ContactRule& rule, const Box& box, const Sphere& ball) {
  return rule.touch(nearest_point(box, ball.center), 0, ball.center, ball.radius);
}

inline bool touch(const ContactRule& rule, const Sphere& ball, const Box& box) {
  return touch(rule, box, ball);
}

}  // namespace carom
