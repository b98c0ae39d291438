#pragma once

#include <string>

#include "carom/region.hpp"
#include "walls/rim_points.hpp"

namespace carom::walls {

/// The geometry of a cone or cylinder.
class Frustum {
 public:
  /// Throw Error as "<name>: ...".
  Frustum(const Cone& cone, const std::string& name);
  Frustum(const Cylinder& cylinder, const std::string& name);

  /// As a wall, its parts are the side near a ball, the side across the axis, and then any lids. The second
  /// steadies a ball that is wedged in an apex or a narrow mouth.
  std::uint32_t part_count() const { return cone_.closed ? 4 : 2; }
  ClosestPoint closest_point(std::uint32_t part, Vec3 center) const;

  /// These two are of a part as the ball at `center` sees it.
  RimPoints rim_points(std::uint32_t part, Vec3 center) const;
  bool holds(std::uint32_t part, Vec3 center, Vec3 point, double tolerance) const;
  /// Whether a line lies along its axis, but for rounding.
  bool has_axis(Vec3 point, Vec3 direction) const;

  /// How far inside a point is. Outside it is negative, and never overstates the distance.
  double depth(Vec3 point) const;
  double volume() const;
  Box bounds() const;

  /// Between two shares of its length.
  Cone part(double from, double to) const;

  /// The point that is `across` the axis in units of the widest radius, and a share `across.z` along it.
  Vec3 point_at(Vec3 across) const;
  const Cone& cone() const { return cone_; }

 private:
  /// A point in the half-plane through it and the axis.
  struct Meridian {
    double along;
    double out;
    Vec3 outward;
  };

  Meridian meridian(Vec3 point) const;

  Cone cone_;
  Vec3 axis_;
  Vec3 sideways_;
  double length_;
};

/// A unit vector at right angles to another.
Vec3 perpendicular_to(Vec3 unit);

}  // namespace carom::walls
