#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <optional>
#include <span>

#include "carom/box.hpp"
#include "carom/column.hpp"
#include "carom/export.h"
#include "carom/search_options.hpp"
#include "carom/vec3.hpp"

namespace carom {

/// The shape of one solid ball, without the mass and motion of a Ball.
struct Sphere {
  Vec3 center{};
  double radius = 0;

  friend constexpr bool operator==(const Sphere&, const Sphere&) = default;
};

/// Thin, and solid from both sides. Its corners may coincide.
using Triangle = std::array<Vec3, 3>;

/// Whether two solids touch or overlap, by the rule that searches follow. Of the options, `strict`,
/// `margin` and `domain` count. A ball touches a box if it touches the box's nearest point.
/// Like everything here, throws Error for a number out of range, and for a box or triangle in a periodic
/// domain.
CAROM_API bool touch(const Sphere& a, const Sphere& b, const SearchOptions& options = {});

namespace detail {
CAROM_API bool box_touches(const Box& a, const Box& b, const SearchOptions& options);
CAROM_API bool box_touches(const Box& a, const Sphere& b, const SearchOptions& options);
CAROM_API bool touches_box(const Sphere& a, const Box& b, const SearchOptions& options);
CAROM_API bool touches_triangle(const Sphere& a, const Triangle& b, const SearchOptions& options);
CAROM_API bool touches_triangle(const Box& a, const Triangle& b, const SearchOptions& options);
}  // namespace detail

/// Templates, so that `{center, radius}` is a ball, though a box could be spelled so too.
template <class = void>
bool touch(const Box& a, const Box& b, const SearchOptions& options = {}) {
  return detail::box_touches(a, b, options);
}
template <class = void>
bool touch(const Box& a, const Sphere& b, const SearchOptions& options = {}) {
  return detail::box_touches(a, b, options);
}
template <class = void>
bool touch(const Sphere& a, const Box& b, const SearchOptions& options = {}) {
  return detail::touches_box(a, b, options);
}
/// `a` is a Sphere or a Box.
template <class Solid, std::same_as<Triangle> Corners>
bool touch(const Solid& a, const Corners& b, const SearchOptions& options = {}) {
  return detail::touches_triangle(a, b, options);
}

/// The first axis (0 for x, 1 for y, 2 for z) along which two boxes are apart, or none if they touch.
CAROM_API std::optional<std::size_t> separating_axis(const Box& a, const Box& b,
                                                     const SearchOptions& options = {});

/// The least box that holds every point. Throws Error if there is none.
CAROM_API Box bounding_box(std::span<const Vec3> points);
CAROM_API Box bounding_box(const Column& x, const Column& y, const Column& z);

/// A ball that touches every point under the contact rule, rounding included. It is found in linear time and
/// is close to the least such ball. Throws Error if there is no point.
CAROM_API Sphere bounding_ball(std::span<const Vec3> points);
CAROM_API Sphere bounding_ball(const Column& x, const Column& y, const Column& z);

}  // namespace carom
