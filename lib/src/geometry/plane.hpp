#pragma once

#include <string>

#include "carom/error.hpp"
#include "carom/wall.hpp"
#include "geometry/limits.hpp"
#include "geometry/separation.hpp"

namespace carom {

/// The same plane with a normal of unit length. Throws Error as "<name>: normal is zero; ...".
inline Plane normalized(const Plane& plane, const std::string& name) {
  check_vector(name + ": point", plane.point);
  check_vector(name + ": normal", plane.normal);
  if (plane.normal == Vec3{}) throw Error(name + ": normal is zero; it must point toward the balls");
  return {plane.point, separation(plane.normal, true).normal};
}

/// How far a point is above a normalized plane.
inline double height(Vec3 point, const Plane& plane) { return dot(point - plane.point, plane.normal); }

}  // namespace carom
