#include "dynamics/walls.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "carom/error.hpp"
#include "geometry/contact_rule.hpp"
#include "geometry/limits.hpp"
#include "geometry/plane.hpp"

namespace carom {

std::vector<Wall> box_walls(Vec3 low, Vec3 high) {
  check_vector("the box's low corner", low);
  check_vector("the box's high corner", high);
  std::vector<Wall> walls;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (low[axis] >= high[axis]) {
      throw Error("the box runs from " + to_text(low[axis]) + " to " + to_text(high[axis]) + " along " +
                  "xyz"[axis] + "; its low corner must be below its high one");
    }
    Plane lower{.point = low};
    Plane upper{.point = high};
    lower.normal[axis] = 1;
    upper.normal[axis] = -1;
    walls.push_back({lower});
    walls.push_back({upper});
  }
  return walls;
}

namespace dynamics {
namespace {

double sum_of_sizes(Vec3 v) { return std::abs(v.x) + std::abs(v.y) + std::abs(v.z); }

}  // namespace

Walls::Walls(std::span<const Wall> walls, const Lattice& lattice) : lattice_(lattice) {
  for (std::size_t k = 0; k < walls.size(); ++k) {
    const std::string name = "wall " + std::to_string(k);
    const Plane& plane = planes_.emplace_back(normalized(std::get<Plane>(walls[k].shape), name));
    farthest_ = std::max(farthest_, sum_of_sizes(plane.point));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Vec3 edge = lattice.edge(axis);
      if (std::abs(dot(plane.normal, edge)) <= (ContactRule::kRounding - 1) * sum_of_sizes(edge)) continue;
      throw Error(name + ": the plane faces along the periodic " + "xyz"[axis] +
                  " axis, so it has no inside");
    }
  }
  farthest_ += sum_of_sizes(lattice.inside_cell({}));
  for (std::size_t axis = 0; axis < 3; ++axis) farthest_ += sum_of_sizes(lattice.edge(axis));
}

void Walls::find_near(Patch& patch, const BallStore& balls, double skin) const {
  patch.near_walls.clear();
  if (planes_.empty()) return;
  for (Slot slot = patch.begin; slot < patch.end; ++slot) {
    const Sphere& ball = balls.sphere[slot];
    // A height is rounded in proportion to the distance from the plane's point.
    const double rounding = 16 * (sum_of_sizes(ball.center) + farthest_) * (ContactRule::kRounding - 1);
    const Vec3 center = lattice_.inside_cell(ball.center);
    const auto is_near = [&](const Plane& plane) {
      return height(center, plane) < ball.radius + skin + rounding;
    };
    if (balls.motion[slot].frozen == 0 && std::ranges::any_of(planes_, is_near))
      patch.near_walls.push_back(slot);
  }
}

void Walls::find_contacts(Patch& patch, const BallStore& balls) const {
  patch.wall_contacts.clear();
  for (const Slot slot : patch.near_walls) {
    const Vec3 center = lattice_.inside_cell(balls.sphere[slot].center);
    for (std::uint32_t wall = 0; wall < planes_.size(); ++wall) {
      const double depth = balls.sphere[slot].radius - height(center, planes_[wall]);
      if (depth > 0) patch.wall_contacts.push_back({planes_[wall].normal, depth, slot, wall});
    }
  }
}

}  // namespace dynamics
}  // namespace carom
