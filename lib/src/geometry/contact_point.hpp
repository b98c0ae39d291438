#pragma once

#include "carom/shapes.hpp"
#include "geometry/separation.hpp"

namespace carom {

/// The middle of the overlap or gap. A swap negates both `excess` and the normal, so every operation gives
/// the same number.
inline Vec3 contact_point(const Sphere& i, const Sphere& j, const Separation& apart) {
  const double excess = i.radius - j.radius;
  if (apart.distance < excess) return j.center;
  if (apart.distance < -excess) return i.center;
  return 0.5 * ((i.center + j.center) + excess * apart.normal);
}

}  // namespace carom
