#pragma once

#include <numbers>
#include <vector>

#include "carom/balls.hpp"
#include "geometry/shape_math.hpp"

namespace carom::benchmarks {

/// A closed mesh of about `count` triangles, with hills of a tenth of the tube's radius.
inline std::vector<Triangle> bumpy_torus(std::size_t count) {
  const auto side = static_cast<std::size_t>(std::ceil(std::sqrt(0.5 * static_cast<double>(count))));
  const auto corner = [&](std::size_t along, std::size_t around) {
    const double turn = 2 * std::numbers::pi / static_cast<double>(side);
    const double u = turn * static_cast<double>(along % side);
    const double v = turn * static_cast<double>(around % side);
    const double radius = 1 + 0.1 * std::sin(17 * u) * std::sin(11 * v);
    const double reach = 3 + radius * std::cos(v);
    return Vec3{reach * std::cos(u), reach * std::sin(u), radius * std::sin(v)};
  };
  std::vector<Triangle> triangles;
  for (std::size_t i = 0; i < side; ++i) {
    for (std::size_t j = 0; j < side; ++j) {
      triangles.push_back({corner(i, j), corner(i + 1, j), corner(i + 1, j + 1)});
      triangles.push_back({corner(i, j), corner(i + 1, j + 1), corner(i, j + 1)});
    }
  }
  return triangles;
}

/// A ball around each triangle, for a QuerySet to start near.
inline Balls balls_around(const std::vector<Triangle>& triangles) {
  Balls balls;
  for (const Triangle& triangle : triangles) {
    const Vec3 center = center_of(triangle);
    balls.x.push_back(center.x);
    balls.y.push_back(center.y);
    balls.z.push_back(center.z);
    balls.radius.push_back(length(triangle[0] - center));
  }
  return balls;
}

}  // namespace carom::benchmarks
