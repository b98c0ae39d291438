#include "study/copies.hpp"

#include <algorithm>
#include <array>

#include "carom/error.hpp"
#include "geometry/flatness.hpp"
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
    const std::uint64_t earlier_clumps = row.clump.empty() ? 0 : std::ranges::max(row.clump);
    for (const std::uint64_t clump : balls.clump) row.clump.push_back(clump > 0 ? earlier_clumps + clump : 0);
  }
  return row;
}

std::size_t free_axis(const WorldOptions& options) {
  const std::string refusal = "--weak needs copies that can stand side by side, and ";
  if (!options.pours.empty()) throw Error(refusal + "this scene has a pour");
  if (!options.outlets.empty()) throw Error(refusal + "this scene has an outlet");
  if (!options.stages.empty()) throw Error(refusal + "this scene has stages");
  if (std::ranges::any_of(options.walls, [](const Wall& wall) { return wall.mass || wall.servo; }))
    throw Error(refusal + "a wall of this scene responds to the balls");
  const auto is_no_still_plane = [](const Wall& wall) {
    return !std::holds_alternative<Plane>(wall.shape) || wall.spin != Vec3{};
  };
  if (const auto wall = std::ranges::find_if(options.walls, is_no_still_plane); wall != options.walls.end())
    throw Error(refusal + "wall " + std::to_string(wall - options.walls.begin()) + " turns or is no plane");
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Vec3 along = PeriodicCell(options.domain).frame().axes[axis];
    const auto lies_along = [=](const Wall& wall) {
      return dot(std::get<Plane>(wall.shape).normal, along) == 0;
    };
    if (axis != Flatness(options.flat).axis() && std::ranges::all_of(options.walls, lies_along)) return axis;
  }
  throw Error(refusal + "a wall stands across each axis; make one of them periodic");
}

}  // namespace carom::command
