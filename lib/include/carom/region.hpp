#pragma once

#include <variant>

#include "carom/box.hpp"
#include "carom/shapes.hpp"
#include "carom/vec3.hpp"

namespace carom {

/// Around the line between two points.
struct Cylinder {
  Vec3 from{};
  Vec3 to{};
  double radius = 0;
  /// As a wall: whether it has a lid on each end.
  bool closed = false;
};

/// A cylinder whose radius changes evenly from end to end. One of the radii may be 0.
struct Cone {
  Vec3 from{};
  Vec3 to{};
  double from_radius = 0;
  double to_radius = 0;
  /// As a wall: whether it has a lid on each end.
  bool closed = false;
};

/// A part of space, where balls appear or leave.
using Region = std::variant<Box, Sphere, Cylinder, Cone>;

}  // namespace carom
