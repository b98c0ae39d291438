#pragma once

#include <algorithm>

#include "carom/options/field.hpp"
#include "dynamics/observe/box_in_cell.hpp"
#include "dynamics/step/setup.hpp"
#include "geometry/share_in_box.hpp"

namespace carom::dynamics {

/// The bins of a field, and how points and lines are shared out among them.
///
/// Along each axis a point is spread as a ball's volume is, so the shares add up to 1, and those of a profile
/// are just the parts of each ball that lie in its slabs.
class FieldGrid {
 public:
  /// Throws Error if the box does not suit the cell.
  FieldGrid(const Field& field, const Setup& setup);

  std::size_t size() const { return std::size_t{bins_[0]} * bins_[1] * bins_[2]; }
  double bin_volume() const { return flatness_.room_of(width_); }
  const BoxInCell& extent() const { return extent_; }
  Vec3 center_of(std::size_t bin) const;

  /// Calls `visit(bin, share, center of the bin)`.
  template <class Visit>
  void spread_point(Vec3 point, double reach, const Visit& visit) const {
    const auto along = [&](std::size_t axis, const auto& visit_slab) {
      spread_along(axis, point[axis], reach, visit_slab);
    };
    along(2, [&](std::size_t k, double of_z, double z) {
      along(1, [&](std::size_t j, double of_y, double y) {
        along(0, [&](std::size_t i, double of_x, double x) {
          visit(i + bins_[0] * (j + bins_[1] * k), of_x * of_y * of_z, Vec3{x, y, z});
        });
      });
    });
  }

  /// The same for a line. Without a reach, each bin gets just the share of its length that it holds.
  template <class Visit>
  void spread_line(Vec3 start, Vec3 way, double reach, const Visit& visit) const {
    constexpr double kGaussPoint = 0.21132486540518713;
    for (double from = 0; from < 1;) {
      const double to = next_face(start, way, from);
      const auto spread_at = [&](double place, double weight) {
        spread_point(start + (from + place * (to - from)) * way, reach,
                     [&](std::size_t bin, double share, Vec3 center) {
                       visit(bin, weight * (to - from) * share, center);
                     });
      };
      if (reach > 0) spread_at(kGaussPoint, 0.5);
      reach > 0 ? spread_at(1 - kGaussPoint, 0.5) : spread_at(0.5, 1);
      from = to;
    }
  }

 private:
  /// In bins, from the least corner.
  double place_of(std::size_t axis, double coordinate) const {
    return (coordinate - extent_.box().min[axis]) * per_width_[axis];
  }
  double middle_of(std::size_t axis, std::size_t slab) const {
    return extent_.box().min[axis] + (static_cast<double>(slab) + 0.5) * width_[axis];
  }

  template <class Visit>
  void spread_along(std::size_t axis, double coordinate, double reach, const Visit& visit) const {
    if (axis == flatness_.axis()) return visit(0, 1, 0);
    const double place = place_of(axis, coordinate);
    const double radius = reach * per_width_[axis];
    if (!(place + radius >= 0 && place - radius < bins_[axis])) return;
    const auto first = static_cast<std::size_t>(std::max(place - radius, 0.0));
    const auto last = static_cast<std::size_t>(std::min(place + radius, bins_[axis] - 1.0));
    const auto below = [&](std::size_t face) {
      const double height = static_cast<double>(face) - place;
      return std::abs(height) < radius ? share_below(height / radius) : height > 0 ? 1 : 0;
    };
    for (std::size_t slab = first; slab <= last; ++slab)
      visit(slab, below(slab + 1) - below(slab), middle_of(axis, slab));
  }

  /// The share of the way at which a line next leaves a bin, or 1.
  double next_face(Vec3 start, Vec3 way, double after) const;

  std::array<std::uint32_t, 3> bins_;
  Flatness flatness_;
  BoxInCell extent_;
  Vec3 width_, per_width_;
};

}  // namespace carom::dynamics
