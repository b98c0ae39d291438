#include "dynamics/step/backstop.hpp"

#include <algorithm>

#include "dynamics/step/division/step_rule.hpp"
#include "parallel/collect.hpp"

namespace carom::dynamics {
namespace {

/// A center stays this many radii from a wall, so that rounding cannot change its side.
constexpr double kStandoff = 1.0 / 64;
/// A center that starts closer than this many has no side.
constexpr double kOnTheWall = 0x1p-30;
/// In radii: a ball that is less deep than this cannot get that close in one step.
constexpr double kSafeDepth = 1 - (kWholeStep.most_travel + laws::CollisionLaw::kMostShift + 4 * kStandoff);

bool is_deep(const Patch& patch) { return patch.deepest_in_wall > 0.99 * kSafeDepth; }

/// The least move that takes a ball one unit along a normal, if it can move that way at all.
Vec3 way_out(Vec3 normal, const Setup& setup) {
  if (!setup.flatness.is_flat()) return normal;
  const Vec3 along = setup.flatness.in_plane(normal);
  return along / std::max(dot(along, along), kStandoff);
}

}  // namespace

bool Backstop::is_needed(std::span<const Patch> patches) { return std::ranges::any_of(patches, is_deep); }

void Backstop::watch(const Setup& setup, const Walls& walls, std::span<const Patch> patches,
                     const BallStore& balls) {
  sides_.clear();
  if (setup.options.walls.empty() || !is_needed(patches)) return;
  sides_ = parallel::collect<Side>(
      patches.size(), 1, setup.team, [&](std::size_t index, std::vector<Side>& found) {
        if (!is_deep(patches[index])) return;
        for (const WallContact& contact : patches[index].wall_contacts) {
          const Slot slot = contact.slot;
          const Sphere& ball = balls.sphere[slot];
          if (!(contact.depth > kSafeDepth * ball.radius) || (!found.empty() && found.back().slot == slot))
            continue;
          for (const walls::NearPart& near :
               std::ranges::equal_range(walls.near(index), slot, {}, &walls::NearPart::ball)) {
            const walls::MovingWall& wall = walls.all()[near.wall];
            walls::for_each_image(wall, setup.cell, ball.center, ball.radius, [&](Vec3 image) {
              const Vec3 start = wall.point_home(image);
              const ClosestPoint closest = wall.parts().closest_point(near.part, start);
              if (closest.distance > kOnTheWall * ball.radius && closest.distance < ball.radius)
                found.push_back(
                    {slot, near.wall, near.part, image - ball.center, start, closest, ball.center});
            });
          }
        }
        std::ranges::sort(found, {}, [](const Side& side) {
          return std::tie(side.slot, side.closest.distance, side.wall, side.part, side.start.x, side.start.y,
                          side.start.z);
        });
      });
  held_.reserve(sides_.size());
}

/// Walks along the move, each time by less than the distance to the part.
bool Backstop::blocks(const Side& side, const walls::MovingWall& wall, const Sphere& ball) {
  constexpr int kMostStrides = 256;
  constexpr double kJustUnder = 1 - 0x1p-20;
  if (!wall.is_present()) return false;
  const Vec3 move = wall.point_home(ball.center + side.to_image) - side.start;
  const double least = kJustUnder * std::min(kStandoff * ball.radius, side.closest.distance);
  const auto distance_at = [&](double share) {
    return wall.parts().closest_point(side.part, side.start + share * move).distance;
  };
  if (distance_at(1) < least) return true;
  if (wall.parts().plane() != nullptr) return false;
  const double way = length(move);
  double distance = side.closest.distance;
  double walked = 0;
  for (int stride = 0; stride < kMostStrides && distance >= 0.5 * least; ++stride) {
    walked += 0.9 * distance;
    if (walked >= way) return false;
    distance = distance_at(walked / way);
  }
  return true;
}

bool Backstop::put_back(const Setup& setup, const Walls& walls, std::span<Side> sides, BallStore& balls,
                        Trouble& trouble) {
  // A ball first loses only its move toward the wall. In a corner it may then have to lose all.
  constexpr int kSlides = 3;
  constexpr int kAttempts = 8;
  const Slot slot = sides.front().slot;
  Sphere& ball = balls.sphere[slot];
  for (int attempt = 0;; ++attempt) {
    const auto side = std::ranges::find_if(
        sides, [&](const Side& one) { return blocks(one, walls.all()[one.wall], ball); });
    if (side == sides.end()) return attempt > 0;
    if (attempt == kAttempts) {
      trouble.add({.crushed = ContactKey{balls.id[slot], true, side->wall}});
      return true;
    }
    const walls::MovingWall& wall = walls.all()[side->wall];
    const Vec3 normal = wall.direction_out(side->closest.normal);
    Vec3 carried = wall.point_out(side->start) - side->to_image;
    // A belt may be any speed, and could take the ball through a wall that is not watched.
    if (wall.parts().plane() != nullptr && !wall.tilts())
      carried = side->from + dot(carried - side->from, normal) * normal;
    ball.center = attempt < kSlides ? ball.center + std::max(dot(carried - ball.center, normal), 0.0) *
                                                        way_out(normal, setup)
                                    : setup.flatness.in_plane(carried);
    if (setup.force_law != nullptr) bounce(setup, *side, wall, balls.motion[slot]);
  }
}

Trouble Backstop::hold(const Setup& setup, const Walls& walls, BallStore& balls, LoadTotals* totals) {
  Trouble trouble;
  held_.clear();
  for (auto first = sides_.begin(), last = first; first != sides_.end(); first = last) {
    const Slot slot = first->slot;
    while (last != sides_.end() && last->slot == slot) ++last;
    if (!put_back(setup, walls, {first, last}, balls, trouble)) continue;
    held_.push_back({slot, first->from});
  }
  for (const Side& side : sides_) {
    if (totals == nullptr || side.impulse == Vec3{}) continue;
    totals->parts(1)[0].add_reaction(side.wall, side.from + side.to_image - walls.all()[side.wall].pivot(),
                                     {side.impulse / setup.options.dt}, 1);
  }
  return trouble;
}

/// With its center put back, an elastic ball leaves the way it came, and so keeps its energy.
void Backstop::bounce(const Setup& setup, Side& side, const walls::MovingWall& wall, Motion& motion) {
  const Vec3 image = wall.point_out(side.start);
  const Vec3 normal = wall.direction_out(side.closest.normal);
  const double approach = std::max(dot(wall.velocity_at(image) - motion.velocity, normal), 0.0);
  const laws::Materials& materials = setup.materials;
  const double restitution =
      materials.empty() ? 1 : materials.mix(motion.material, materials.of_wall(side.wall)).restitution;
  const Vec3 change = ((1 + restitution) * approach) * way_out(normal, setup);
  motion.velocity += change;
  side.impulse += motion.mass * change;
}

}  // namespace carom::dynamics
