#pragma once

#include <array>

#include "geometry/facet.hpp"

namespace carom::walls {

/// Where a part may join another: the corners of its rim, and the nearest point of each edge.
struct RimPoints {
  std::array<Vec3, 8> points;
  std::size_t count = 0;

  void add(Vec3 point) { points[count++] = point; }
  const Vec3* begin() const { return points.data(); }
  const Vec3* end() const { return points.data() + count; }
};

}  // namespace carom::walls
