#include "geometry/polygon.hpp"

#include <algorithm>

#include "geometry/vec3_math.hpp"

namespace carom {
namespace {

/// Above 0 if the way from `a` over `b` to `c` turns as the polygon does.
double turn(Vec3 a, Vec3 b, Vec3 c, Vec3 normal) { return dot(cross(b - a, c - b), normal); }

/// Whether a triangle of three corners in a row lies inside the polygon.
bool is_ear(const Triangle& triangle, const std::vector<Vec3>& corners, Vec3 normal) {
  const auto is_inside = [&](Vec3 point) {
    return std::ranges::count(triangle, point) == 0 && turn(triangle[0], triangle[1], point, normal) >= 0 &&
           turn(triangle[1], triangle[2], point, normal) >= 0 &&
           turn(triangle[2], triangle[0], point, normal) >= 0;
  };
  const double convexity = turn(triangle[0], triangle[1], triangle[2], normal);
  return convexity == 0 || (convexity > 0 && std::ranges::none_of(corners, is_inside));
}

}  // namespace

// Clips ears.
bool triangulate(std::vector<Vec3> corners, std::vector<Triangle>& triangles) {
  Vec3 normal;
  double area = 0;
  for (std::size_t k = 2; k < corners.size(); ++k) {
    const Vec3 part = cross(corners[k - 1] - corners[0], corners[k] - corners[0]);
    normal += part;
    area += sum_of_sizes(part);
  }
  if (normal == Vec3{} && area > 0) return false;
  for (std::size_t k = 0, misses = 0; corners.size() >= 3; k = (k + 1) % corners.size()) {
    const std::size_t tip = (k + 1) % corners.size();
    const Triangle triangle{corners[k], corners[tip], corners[(k + 2) % corners.size()]};
    // Rounding may turn the last triangle over, if it has next to no area.
    const bool is_sliver =
        corners.size() == 3 &&
        sum_of_sizes(cross(triangle[1] - triangle[0], triangle[2] - triangle[0])) <= 1e-9 * area;
    if (is_sliver || is_ear(triangle, corners, normal)) {
      triangles.push_back(triangle);
      corners.erase(corners.begin() + static_cast<std::ptrdiff_t>(tip));
      misses = 0;
    } else if (++misses > corners.size()) {
      return false;
    }
  }
  return true;
}

}  // namespace carom
