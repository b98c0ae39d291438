#include "geometry/periodic_cell.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "carom/error.hpp"
#include "geometry/limits.hpp"

namespace carom {
namespace {

/// Rounding grows with the tilt, and no real cell leans so far. LAMMPS keeps it within half a period.
constexpr double kMostTiltInPeriods = 16;
/// The reciprocal of a period must be finite, with room to spare.
constexpr double kLeastPeriod = 1e-150;

void check_tilt(const char* name, double tilt, double period) {
  check_coordinate(name, tilt);
  if (period == 0 || std::abs(tilt) <= kMostTiltInPeriods * period) return;
  throw Error(std::string(name) + " is " + to_text(tilt) + ", which is more than 16 times the period of " +
              to_text(period));
}

}  // namespace

PeriodicCell::PeriodicCell(const Domain& domain)
    : upright_edges_{{{domain.period.x, 0, 0},
                      {domain.xy, domain.period.y, 0},
                      {domain.xz, domain.yz, domain.period.z}}},
      origin_(domain.origin),
      is_open_(domain.period == Vec3{}) {
  // Every test of two shapes makes one of these.
  if (domain == Domain{}) return;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::string name = std::string("the period along ") + "xyz"[axis];
    check_length(name, domain.period[axis]);
    check_coordinate(std::string("the origin's ") + "xyz"[axis], domain.origin[axis]);
    if (!repeats(axis)) upright_edges_[axis] = {};
    if (repeats(axis) && domain.period[axis] < kLeastPeriod) throw Error(name + " is below 1e-150");
  }
  check_tilt("the tilt xy", upright_edges_[1].x, domain.period.x);
  check_tilt("the tilt xz", upright_edges_[2].x, domain.period.x);
  check_tilt("the tilt yz", upright_edges_[2].y, domain.period.y);
  edges_ = upright_edges_;
  const Frame turned = Frame::of({.rotation = domain.rotation});
  is_turned_ = !is_open_ && turned.axes != frame_.axes;
  if (is_turned_) {
    frame_ = turned;
    for (Vec3& edge : edges_) edge = frame_.direction_out(edge);
  }

  // Moving by one width, straight across two faces, changes one coordinate by a whole edge.
  const std::array<Vec3, 3> per_unit{in_upright_edges({1, 0, 0}), in_upright_edges({0, 1, 0}),
                                     in_upright_edges({0, 0, 1})};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Vec3 gradient{per_unit[0][axis], per_unit[1][axis], per_unit[2][axis]};
    widths_[axis] = repeats(axis) ? domain.period[axis] / length(gradient / gradient[axis]) : HUGE_VAL;
    if (repeats(axis)) extent_ += sum_of_sizes(origin_) + sum_of_sizes(edges_[axis]);
  }
}

double PeriodicCell::least_width() const { return std::min({widths_.x, widths_.y, widths_.z}); }

double PeriodicCell::period_along(std::size_t axis) const {
  for (std::size_t own = 0; own < 3; ++own) {
    if (std::abs(frame_.axes[own][axis]) == 1) return period(own);
  }
  return 0;
}

Vec3 PeriodicCell::in_edges(Vec3 offset) const { return in_upright_edges(upright(offset)); }

Vec3 PeriodicCell::in_upright_edges(Vec3 offset) const {
  Vec3 edges;
  for (std::size_t axis = 3; axis-- > 0;) {
    if (!repeats(axis)) continue;
    edges[axis] = offset[axis] / period(axis);
    offset -= edges[axis] * upright_edges_[axis];
  }
  return edges;
}

Vec3 PeriodicCell::inside_cell(Vec3 center) const {
  if (is_open_) return center;
  const Vec3 edges = place_in_cell(center);
  for (std::size_t axis = 3; axis-- > 0;) center -= std::floor(edges[axis]) * edges_[axis];
  return center;
}

PeriodicCell::Images PeriodicCell::images_near_cell(Vec3 center, double reach, Vec3 shift) const {
  Images images;
  const Vec3 unshifted = inside_cell(center - shift);
  images.points[0] = unshifted + shift;
  images.count = 1;
  const Vec3 edges = place_in_cell(unshifted);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!repeats(axis)) continue;
    const std::size_t so_far = images.count;
    for (const double side : {1.0, -1.0}) {
      if ((side > 0 ? edges[axis] : 1 - edges[axis]) * widths_[axis] >= reach) continue;
      for (std::size_t k = 0; k < so_far; ++k)
        images.points[images.count++] = images.points[k] + side * edges_[axis];
    }
  }
  return images;
}

Vec3 PeriodicCell::shift_toward(std::span<const Vec3> points) const {
  Vec3 shift;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!repeats(axis)) continue;
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (const Vec3 point : points) {
      low = std::min(low, place_in_cell(point)[axis]);
      high = std::max(high, place_in_cell(point)[axis]);
    }
    shift += std::clamp(0.0, std::min(low, high - 1), std::max(low, high - 1)) * edges_[axis];
  }
  return shift;
}

double PeriodicCell::farthest(std::size_t axis) const {
  double least = HUGE_VAL;
  for (std::size_t own = 0; own < 3; ++own) {
    if (repeats(own) && frame_.axes[own][axis] != 0) least = std::min(least, period(own));
  }
  return kFarthestPeriods * least;
}

void PeriodicCell::check_center(std::size_t row, Vec3 center) const {
  for (std::size_t axis = 0; axis < 3 && !is_open_; ++axis) {
    if (std::abs(center[axis]) <= farthest(axis)) continue;
    throw Error("ball " + std::to_string(row) + ": " + "xyz"[axis] + " is " + to_text(center[axis]) +
                ", which is more than 2^32 periods from the origin");
  }
}

bool PeriodicCell::could_meet(const Box& a, const Box& b) const {
  if (is_turned()) return true;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto leans_along_it = [&](std::size_t other) { return other != axis && edge(other)[axis] != 0; };
    if (leans_along_it(1) || leans_along_it(2)) continue;
    const double offset = 0.5 * ((a.min[axis] + a.max[axis]) - (b.min[axis] + b.max[axis]));
    const double distance = std::abs(period(axis) > 0 ? std::remainder(offset, period(axis)) : offset);
    if (distance > 0.5 * ((a.max[axis] - a.min[axis]) + (b.max[axis] - b.min[axis]))) return false;
  }
  return true;
}

}  // namespace carom
