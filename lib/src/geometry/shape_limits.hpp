#pragma once

#include <string_view>

#include "carom/ray.hpp"
#include "carom/shapes.hpp"
#include "geometry/limits.hpp"

namespace carom {

inline bool is_extent(double min, double max) {
  return is_coordinate(min) && is_coordinate(max) && min <= max;
}
inline bool is_box(const Box& box) {
  return is_extent(box.min.x, box.max.x) && is_extent(box.min.y, box.max.y) &&
         is_extent(box.min.z, box.max.z);
}

/// Throw Error as "<name>: radius is -0.5; it must be ...". They allocate nothing unless they throw.
void check_shape(std::string_view name, const Sphere& ball);
void check_shape(std::string_view name, const Box& box);
void check_shape(std::string_view name, const Triangle& triangle);
void check_path(std::string_view name, const Ray& ray);
void check_path(std::string_view name, const Sweep& sweep);

}  // namespace carom
