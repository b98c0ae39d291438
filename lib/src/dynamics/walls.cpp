#include "dynamics/walls.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "carom/error.hpp"
#include "geometry/contact_rule.hpp"
#include "geometry/limits.hpp"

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

Walls::Walls(std::span<const Wall> walls) {
  for (std::size_t k = 0; k < walls.size(); ++k) {
    planes_.push_back(normalized(std::get<Plane>(walls[k].shape), "wall " + std::to_string(k)));
  }
}

void Walls::find_near(const BallStore& balls, double skin, const parallel::Team& team) {
  double farthest_point = 0;
  for (const Plane& plane : planes_) farthest_point = std::max(farthest_point, sum_of_sizes(plane.point));

  near_.reset(balls.size());
  team.for_each_block(balls.size(), kBallGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t slot = begin; slot < end; ++slot) {
      const Sphere& ball = balls.sphere[slot];
      // A height is rounded in proportion to the distance from the plane's point.
      const double rounding = (sum_of_sizes(ball.center) + farthest_point) * (ContactRule::kRounding - 1);
      bool near = false;
      for_each_contact({ball.center, ball.radius + skin + rounding}, [&](WallContact) { near = true; });
      near_[slot] = near;
    }
  });
}

}  // namespace dynamics
}  // namespace carom
