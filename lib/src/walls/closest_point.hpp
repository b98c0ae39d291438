#pragma once

#include <array>

#include "geometry/separation.hpp"

namespace carom::walls {

/// The point of one part of a wall that is nearest to a ball's center, as seen from there.
struct ClosestPoint {
  Vec3 normal;  ///< Of unit length, toward the center.
  double distance;
};

inline ClosestPoint closest_at(Vec3 nearest, Vec3 center) {
  const Separation apart = separation(center - nearest, true);
  return {apart.normal, apart.distance};
}

/// Where a part may join another: the corners of its rim, and the nearest point of each edge.
struct RimPoints {
  std::array<Vec3, 8> points;
  std::size_t count = 0;

  void add(Vec3 point) { points[count++] = point; }
  const Vec3* begin() const { return points.data(); }
  const Vec3* end() const { return points.data() + count; }
};

}  // namespace carom::walls
