#pragma once

#include "carom/vec3.hpp"

namespace carom {

/// A rotation: by the angle a about the unit axis u, it is {cos(a / 2), sin(a / 2) u}. Any length but 0 will
/// do, so {1, 0, 0, 1} is exactly a quarter turn about z.
struct Quaternion {
  double w = 1;
  double x = 0;
  double y = 0;
  double z = 0;

  friend constexpr bool operator==(const Quaternion&, const Quaternion&) = default;
};

/// Places a body: it is rotated about its own origin, which is then put at `position`.
struct Pose {
  Vec3 position{};
  Quaternion rotation{};

  friend constexpr bool operator==(const Pose&, const Pose&) = default;
};

}  // namespace carom
