#include "dynamics/neighbors/walls.hpp"

#include <algorithm>
#include <string>

#include "carom/error.hpp"
#include "dynamics/neighbors/spots.hpp"

namespace carom::dynamics {

using walls::ClosestPoint;
using walls::MovingWall;
using walls::NearPart;

static_assert(walls::WallFinder::kBlock == kBallGrain);

Walls::Walls(const WorldOptions& options, const PeriodicCell& cell)
    : cell_(cell), finder_(cell, options.threads) {
  if (options.walls.size() > WallContact::kMostWalls)
    throw Error("a world has at most 65,536 walls; join many small ones into a mesh");
  for (const Wall& wall : options.walls) {
    walls_.emplace_back(wall, cell, "wall " + std::to_string(walls_.size()));
    has_surfaces_ |= walls_.back().parts().plane() == nullptr;
  }
}

void Walls::set_time(double time) {
  time_ = time;
  travel_ = 0;
  for (MovingWall& wall : walls_) {
    wall.set_time(time);
    if (wall.is_present()) travel_ = std::max(travel_, wall.travel_since(listed_at_));
  }
}

void Walls::find_near(std::span<const Sphere> balls, double skin, const parallel::Team& team) {
  finder_.find(walls_, balls, skin, team);
  listed_at_ = time_;
  travel_ = 0;
}

void Walls::find_contacts(Patch& patch, const BallStore& balls, History history, std::size_t worker) {
  auto& [previous, points, before] = scratch_[worker];
  previous.clear();
  if (has_surfaces_ && history.archive == nullptr) {
    for (const WallContact& contact : patch.wall_contacts) previous.push_back(contact);
  }
  patch.wall_contacts.clear();
  const WallContact* earlier = previous.begin();

  const std::span<const NearPart> near = finder_.near(patch.begin / kBallGrain);
  for (std::size_t first = 0, last = 0; first < near.size(); first = last) {
    const Slot slot = near[first].ball;
    const std::uint32_t wall = near[first].wall;
    while (last < near.size() && near[last].ball == slot && near[last].wall == wall) ++last;
    find_closest_points(near.subspan(first, last - first), balls.sphere[slot], history.anchors[slot], points);
    if (points.empty() || balls.motion[slot].frozen != 0) continue;
    for (const ClosestPoint& closest : points)
      patch.wall_contacts.push_back(contact_at(closest, near[first], balls.sphere[slot]));
    if (walls_[wall].parts().plane() != nullptr) continue;

    before.clear();
    if (history.archive != nullptr) recall_spots(*history.archive, balls.id[slot], wall, before);
    for (; earlier != previous.end() && std::pair(earlier->slot, earlier->wall) <= std::pair(slot, wall);
         ++earlier) {
      if (earlier->slot == slot && earlier->wall == wall) before.push_back(*earlier);
    }
    follow_spots(before, {patch.wall_contacts.end() - points.size(), points.size()});
  }
  for (WallContact& contact : patch.wall_contacts) turn_back(contact, balls, history.velocity_lag);
}

/// Takes a spinning wall's velocity where and when the ball had its own. Otherwise a ball that rides on it
/// would seem to slip outward at every step.
void Walls::turn_back(WallContact& contact, const BallStore& balls, double lag) const {
  if (lag == 0 || contact.spin == Vec3{}) return;
  const MovingWall& wall = walls_[contact.wall];
  if (wall.tilts()) contact.earlier_normal = contact.normal - (2 * lag) * cross(contact.spin, contact.normal);
  const Vec3 drift = balls.motion[contact.slot].velocity - wall.velocity_at(wall.pivot());
  const Vec3 lever = (0.5 * balls.sphere[contact.slot].radius) * (contact.normal + contact.earlier_normal);
  contact.velocity = wall.velocity_at(contact.center - lag * drift - lever);
}

void Walls::find_closest_points(std::span<const NearPart> parts, const Sphere& ball, Vec3 anchor,
                                std::vector<ClosestPoint>& points) const {
  points.clear();
  const MovingWall& wall = walls_[parts.front().wall];
  if (!wall.is_present()) return;
  const double moved = parts.size() == 1 ? HUGE_VAL : length(ball.center - anchor) + travel_;
  walls::for_each_image(wall, cell_, ball.center, ball.radius, [&](Vec3 image) {
    const Vec3 home = wall.point_home(image);
    for (const NearPart& near : parts) {
      if (near.gap > moved) continue;
      const ClosestPoint closest = wall.parts().closest_point(near.part, home);
      // Adding zero turns -0 into 0, so that points that compare equal are the same.
      if (closest.distance < ball.radius)
        points.push_back({closest.normal + Vec3{}, closest.distance, image});
    }
  });
  if (points.size() > 1) keep_distinct(points);
}

// The wall's velocity is taken at the ball's own surface, so that a ball that rides along does not slip.
WallContact Walls::contact_at(const ClosestPoint& closest, const NearPart& near, const Sphere& ball) const {
  const MovingWall& wall = walls_[near.wall];
  const Vec3 normal = wall.direction_out(closest.normal);
  return {.normal = normal,
          .depth = ball.radius - closest.distance,
          .velocity = wall.velocity_at(closest.center - ball.radius * normal),
          .slot = near.ball,
          .wall = near.wall,
          .spin = wall.spin(),
          .spot = 0,
          .earlier_normal = normal,
          .center = closest.center};
}

}  // namespace carom::dynamics
