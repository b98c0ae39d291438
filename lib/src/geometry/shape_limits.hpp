#pragma once

#include <string_view>

#include "carom/ray.hpp"
#include "carom/shapes.hpp"

namespace carom {

/// Throw Error as "<name>: radius is -0.5; it must be ...". They allocate nothing unless they throw.
void check_shape(std::string_view name, const Sphere& ball);
void check_shape(std::string_view name, const Box& box);
void check_path(std::string_view name, const Ray& ray);
void check_path(std::string_view name, const Sweep& sweep);

}  // namespace carom
