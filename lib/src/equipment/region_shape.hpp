#pragma once

#include <optional>
#include <string>
#include <variant>

#include "equipment/frustum.hpp"
#include "geometry/lattice.hpp"
#include "geometry/random.hpp"

namespace carom::equipment {

/// The geometry of a Region.
class RegionShape {
 public:
  /// Throws Error as "<name>: ...".
  RegionShape(const Region& region, const std::string& name);

  /// How far inside a point is. Outside it is negative, and never overstates the distance.
  double depth(Vec3 point) const;
  double volume() const;
  Box bounds() const;
  bool is_box() const { return std::holds_alternative<Box>(shape_); }

  /// Whether a ball lies wholly inside. A box that spans a period has no sides on that axis.
  bool holds(const Sphere& ball, const Lattice& lattice) const;
  /// A center for such a ball, each as likely as any other. Nothing if none was found.
  std::optional<Vec3> draw_center(double radius, const Lattice& lattice, Random& random) const;

 private:
  std::variant<Box, Sphere, Frustum> shape_;
};

}  // namespace carom::equipment
