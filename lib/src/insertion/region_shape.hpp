#pragma once

#include <optional>
#include <string>
#include <variant>

#include "geometry/flatness.hpp"
#include "geometry/periodic_cell.hpp"
#include "numeric/random.hpp"
#include "walls/frustum.hpp"

namespace carom::insertion {

/// The geometry of a Region.
class RegionShape {
 public:
  /// Throws Error as "<name>: ...". In a flat scene it is what the plane cuts from the region: its volume is
  /// an area, and it has only one slab.
  RegionShape(const Region& region, const std::string& name, Flatness flatness = Flatness());

  /// One of `count` equally thick slabs. Its volume, bounds and drawn centers are the slab's, and its balls
  /// may reach into the rest of the region.
  RegionShape slab(std::uint64_t number, std::uint64_t count) const;

  /// How far inside a point is. Outside it is negative, and never overstates the distance.
  double depth(Vec3 point) const;
  double volume() const;
  Box bounds() const;
  Flatness flatness() const { return flatness_; }
  bool is_box() const { return std::holds_alternative<Box>(shape_); }

  /// Whether a ball lies wholly inside. A box that spans a period has no sides on that axis.
  bool holds(const Sphere& ball, const PeriodicCell& cell) const;
  /// A center for such a ball, each as likely as any other. Nothing if none was found.
  std::optional<Vec3> draw_center(double radius, const PeriodicCell& cell, Random& random) const;

 private:
  /// Of a box or a sphere: the axis that slabs are cut across. A frustum has its own.
  std::size_t long_axis() const;
  Box whole_bounds() const;
  void cut_by_plane(const std::string& name);
  /// The volume from one end up to a share of the length.
  double volume_before(double share) const;

  std::variant<Box, Sphere, walls::Frustum> shape_;
  Flatness flatness_;
  double area_ = 0;
  /// The ends of the slab, as shares of the length.
  double from_ = 0;
  double to_ = 1;
};

}  // namespace carom::insertion
