#include "study/copies.hpp"

#include <algorithm>
#include <array>

#include "carom/error.hpp"
#include "geometry/limits.hpp"
#include "geometry/periodic_cell.hpp"

namespace carom::command {

Balls side_by_side(const Balls& balls, int copies, std::size_t axis, Domain& domain) {
  const std::array axes{&Balls::x, &Balls::y, &Balls::z};
  if (copies == 1 || balls.size() == 0) return balls;
  if (balls.size() > kMostRows / copies) throw Error("so many copies would be more than 2^32 - 1 balls");
  const PeriodicCell cell(domain);
  Vec3 step = cell.edge(axis);
  if (!cell.repeats(axis)) {
    const Box centers = bounding_box(balls.x, balls.y, balls.z);
    const Vec3 along = cell.frame().axes[axis];
    double width = 0;
    for (std::size_t k = 0; k < 3; ++k) width += std::abs(along[k]) * (centers.max[k] - centers.min[k]);
    step = (1.25 * width + 4 * std::ranges::max(balls.radius)) * along;
  }
  domain.period[axis] *= copies;
  if (axis == 1) domain.xy *= copies;
  if (axis == 2) std::tie(domain.xz, domain.yz) = std::pair(copies * domain.xz, copies * domain.yz);

  Balls row;
  const auto append = [&](auto... columns) {
    ((row.*columns).insert((row.*columns).end(), (balls.*columns).begin(), (balls.*columns).end()), ...);
  };
  for (int copy = 0; copy < copies; ++copy) {
    for (std::size_t k = 0; k < 3; ++k) {
      for (const double coordinate : balls.*axes[k]) (row.*axes[k]).push_back(coordinate + copy * step[k]);
    }
    append(&Balls::radius, &Balls::vx, &Balls::vy, &Balls::vz, &Balls::wx, &Balls::wy, &Balls::wz,
           &Balls::mass, &Balls::type, &Balls::frozen);
  }
  return row;
}

std::optional<std::size_t> free_axis(const WorldOptions& options) {
  if (!options.pours.empty() || !options.outlets.empty()) return std::nullopt;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Vec3 along = PeriodicCell(options.domain).frame().axes[axis];
    const auto lies_along = [=](const Wall& wall) {
      const auto* plane = std::get_if<Plane>(&wall.shape);
      return plane != nullptr && dot(plane->normal, along) == 0 && wall.spin == Vec3{};
    };
    if (std::ranges::all_of(options.walls, lies_along)) return axis;
  }
  return std::nullopt;
}

}  // namespace carom::command
