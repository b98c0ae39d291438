#include "dynamics/observe/box_in_cell.hpp"

#include <algorithm>

#include "carom/error.hpp"
#include "geometry/limits.hpp"
#include "geometry/shape_math.hpp"

namespace carom::dynamics {

BoxInCell::BoxInCell(const Box& box, const PeriodicCell& cell, std::array<bool, 3> may_cut)
    : box_(box), cell_(cell) {
  check_box(0, box);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double period = cell.period_along(axis);
    if (!may_cut[axis] || period == 0 || box.max[axis] - period < box.min[axis]) continue;
    box_.min[axis] = std::clamp(cell.origin()[axis], box.min[axis], box.max[axis] - period);
    box_.max[axis] = box_.min[axis] + period;
  }
  middle_ = cell.upright(middle(box_));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (std::size_t k = 0; k < 3; ++k)
      half_size_[axis] += 0.5 * std::abs(cell.frame().axes[axis][k]) * (box_.max[k] - box_.min[k]);
  }
}

void BoxInCell::check_span() const {
  constexpr double kMostPeriods = 4;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (cell_.repeats(axis) && 2 * half_size_[axis] > kMostPeriods * cell_.period(axis))
      throw Error("the region spans more than the limit of four periods of the cell");
  }
}

void BoxInCell::visit_images(const Sphere& ball, std::size_t edges_left,
                             parallel::FunctionRef<void(Vec3)> visit) const {
  if (edges_left == 0) return visit(ball.center);
  const std::size_t axis = edges_left - 1;
  if (!cell_.repeats(axis)) return visit_images(ball, axis, visit);
  // A little wider than need be, for rounding.
  const double reach = (half_size_[axis] + ball.radius) / cell_.period(axis) + 0x1p-10;
  const double away = (middle_[axis] - cell_.upright(ball.center)[axis]) / cell_.period(axis);
  const double first = std::ceil(away - reach);
  for (int k = 0; k <= (away - first) + reach; ++k)
    visit_images({ball.center + (first + k) * cell_.edge(axis), ball.radius}, axis, visit);
}

}  // namespace carom::dynamics
