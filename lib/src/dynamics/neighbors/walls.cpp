#include "dynamics/neighbors/walls.hpp"

#include <algorithm>
#include <string>

#include "carom/error.hpp"
#include "dynamics/neighbors/spots.hpp"

namespace carom::dynamics {

using walls::ClosestPoint;
using walls::MovingWall;
using walls::NearPart;

namespace {

/// Gives `contacts` the history and loads of the patch's, where those are the same contacts.
void inherit(const Patch& patch, std::span<WallContact> contacts, parallel::Buffer<double>& history) {
  const std::size_t width = patch.history_width;
  history.assign(contacts.size() * width, 0);
  const std::span<const WallContact> previous = patch.wall_contacts;
  for (std::size_t k = 0, old = 0; k < contacts.size(); ++k) {
    while (old < previous.size() && previous[old].rank() < contacts[k].rank()) ++old;
    if (old == previous.size() || previous[old].rank() != contacts[k].rank()) continue;
    contacts[k].is_new = previous[old].is_new;
    contacts[k].load = previous[old].load;
    std::copy_n(patch.wall_history.data() + old * width, width, &history[k * width]);
  }
}

}  // namespace

Walls::Walls(const WorldOptions& options, const PeriodicCell& cell, double reach)
    : cell_(cell), finder_(cell, options.threads), reach_(reach) {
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

void Walls::find_near(std::span<const Patch> patches, std::size_t first, const BallStore& balls, double skin,
                      const parallel::Team& team) {
  if (walls_.empty()) return;
  std::vector<RowRange> blocks;
  for (const Patch& patch : patches.subspan(first)) blocks.push_back({patch.begin, patch.end});
  finder_.find(walls_, balls.own_spheres(), blocks, first, reach_ + skin, team);
  if (first > 0) return;
  listed_at_ = time_;
  travel_ = 0;
}

void Walls::find_contacts(Patch& patch, std::size_t index, const BallStore& balls, const Vec3* anchors,
                          double lag, Scratch& scratch) const {
  const std::span<const NearPart> near = walls_.empty() ? std::span<const NearPart>() : finder_.near(index);
  if (near.empty() && patch.wall_contacts.empty()) return;
  auto& [contacts, history, points] = scratch;
  contacts.clear();
  std::span<const WallContact> previous = patch.wall_contacts;
  for (std::size_t first = 0, last = 0; first < near.size(); first = last) {
    const Slot slot = near[first].ball;
    const std::uint32_t wall = near[first].wall;
    while (last < near.size() && near[last].ball == slot && near[last].wall == wall) ++last;
    find_closest_points(near.subspan(first, last - first), balls.sphere[slot], anchors[slot], points);
    if (points.empty() || balls.motion[slot].frozen != 0) continue;
    for (const ClosestPoint& closest : points)
      contacts.push_back(contact_at(closest, near[first], balls.sphere[slot]));
    if (walls_[wall].parts().plane() != nullptr) continue;

    const auto from = std::ranges::find_if(previous, [&](const WallContact& old) {
      return std::pair(old.slot, old.wall) >= std::pair(slot, wall);
    });
    const auto to = std::find_if(
        from, previous.end(), [&](const WallContact& old) { return old.slot != slot || old.wall != wall; });
    follow_spots({from, to}, {contacts.end() - points.size(), points.size()});
    previous = {to, previous.end()};
  }
  for (WallContact& contact : contacts) turn_back(contact, balls, lag);
  inherit(patch, contacts, history);

  // Copied and not swapped, or the largest buffer would in time go to every patch.
  patch.wall_contacts.reserve(contacts.size());
  patch.wall_history.resize(history.size());
  patch.wall_contacts.reset(contacts.size());
  std::ranges::copy(contacts, patch.wall_contacts.begin());
  std::ranges::copy(history, patch.wall_history.begin());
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
  const double moved = parts.size() == 1 ? HUGE_VAL : length(ball.center - anchor) + travel_ + reach_;
  walls::for_each_image(wall, cell_, ball.center, ball.radius + reach_, [&](Vec3 image) {
    const Vec3 home = wall.point_home(image);
    for (const NearPart& near : parts) {
      if (near.gap > moved) continue;
      const ClosestPoint closest = wall.parts().closest_point(near.part, home);
      // Adding zero turns -0 into 0, so that points that compare equal are the same.
      if (closest.distance < ball.radius + reach_)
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
          .is_new = true,
          .earlier_normal = normal,
          .center = closest.center,
          .load = {}};
}

}  // namespace carom::dynamics
