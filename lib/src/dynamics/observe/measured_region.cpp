#include "dynamics/observe/measured_region.hpp"

#include <algorithm>

#include "carom/error.hpp"
#include "geometry/limits.hpp"
#include "geometry/shape_math.hpp"
#include "geometry/share_in_box.hpp"

namespace carom::dynamics {

MeasuredRegion::MeasuredRegion(const Box& box, const Domain& domain, const PeriodicCell& cell,
                               Flatness flatness)
    : box_(box), cell_(cell), flatness_(flatness) {
  constexpr double kMostPeriods = 4;
  check_box(0, box);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double period = cell.period_along(axis);
    if (period == 0 || box.max[axis] - period < box.min[axis]) continue;
    box_.min[axis] = std::clamp(domain.origin[axis], box.min[axis], box.max[axis] - period);
    box_.max[axis] = box_.min[axis] + period;
  }
  middle_ = cell.upright(middle(box_));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (std::size_t k = 0; k < 3; ++k)
      half_size_[axis] += 0.5 * std::abs(cell.frame().axes[axis][k]) * (box_.max[k] - box_.min[k]);
    if (cell.repeats(axis) && 2 * half_size_[axis] > kMostPeriods * cell.period(axis))
      throw Error("the region spans more than four periods of the turned cell");
  }
}

MeasuredRegion::Presence MeasuredRegion::presence_of(const Sphere& ball) const {
  Presence presence;
  add_images(ball, 3, presence);
  return presence;
}

double MeasuredRegion::volume() const { return flatness_.room_of(box_.max - box_.min); }

void MeasuredRegion::add_images(const Sphere& ball, std::size_t edges_left, Presence& presence) const {
  if (edges_left == 0) {
    // A flat scene's region is as thick as its balls.
    const Box box = flatness_.is_flat() ? grown({flatness_.in_plane(box_.min), flatness_.in_plane(box_.max)},
                                                2 * ball.radius * flatness_.normal())
                                        : box_;
    const auto within = [&](std::size_t axis) {
      return axis == flatness_.axis() ||
             (box.min[axis] <= ball.center[axis] && ball.center[axis] < box.max[axis]);
    };
    const double center = within(0) && within(1) && within(2) ? 1 : 0;
    presence.centers += center;
    presence.share += ball.radius > 0 ? share_in_box(ball, box) : center;
    return;
  }
  const std::size_t axis = edges_left - 1;
  if (!cell_.repeats(axis)) return add_images(ball, axis, presence);
  // A little wider than need be, for rounding.
  const double reach = (half_size_[axis] + ball.radius) / cell_.period(axis) + 0x1p-10;
  const double away = (middle_[axis] - cell_.upright(ball.center)[axis]) / cell_.period(axis);
  const double first = std::ceil(away - reach);
  for (int k = 0; k <= (away - first) + reach; ++k)
    add_images({ball.center + (first + k) * cell_.edge(axis), ball.radius}, axis, presence);
}

}  // namespace carom::dynamics
