#pragma once

#include <algorithm>
#include <optional>

#include "carom/wall.hpp"
#include "walls/closest_point.hpp"

namespace carom::walls {

/// A triangle that has an area.
struct Facet {
  Triangle corners;
  Vec3 normal;

  /// Nothing for a triangle too thin to have a reliable normal.
  static std::optional<Facet> of(const Triangle& corners);

  ClosestPoint closest_point(Vec3 center) const;
  Box bounds() const;
};

/// The point nearest to `point` on the segment between two that differ.
inline Vec3 nearest_on_segment(Vec3 from, Vec3 to, Vec3 point) {
  const Vec3 along = to - from;
  return from + std::clamp(dot(point - from, along) / dot(along, along), 0.0, 1.0) * along;
}

}  // namespace carom::walls
