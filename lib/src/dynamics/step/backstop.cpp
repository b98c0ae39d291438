#include "dynamics/step/backstop.hpp"

#include <algorithm>

#include "dynamics/step/clumps/clump_motion.hpp"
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

Pose pose_of_clump(Slot slot, const BallStore& balls) {
  if (balls.clump_of(slot) == 0) return {};
  const RigidBody& body = balls.body[balls.lead_of(slot)];
  return {body.center, body.inertia.axes};
}

/// Puts a ball at `center`. Its clump goes with it, and first turns back if there is an `earlier` pose.
void put_at(Vec3 center, Slot slot, const Pose* earlier, BallStore& balls) {
  if (balls.clump_of(slot) == 0) return void(balls.sphere[slot].center = center);
  const Slot lead = balls.lead_of(slot);
  if (earlier != nullptr) balls.body[lead].inertia.axes = earlier->rotation;
  place_balls(lead, balls);
  balls.body[lead].center += center - balls.sphere[slot].center;
  place_balls(lead, balls);
}

/// The least move that takes a ball one unit along a normal, if it can move that way at all.
Vec3 way_out(Vec3 normal, const Setup& setup) {
  if (!setup.flatness.is_flat()) return normal;
  const Vec3 along = setup.flatness.in_plane(normal);
  return along / std::max(dot(along, along), kStandoff);
}

}  // namespace

/// With its center put back, an elastic ball leaves the way it came, and so keeps its energy.
struct Backstop::Bounce {
  Vec3 point, normal, way;
  Vec3 velocity;
  /// How much an impulse of `way` changes the ball's velocity along the normal.
  double mobility;
  double restitution;

  Bounce() = default;
  Bounce(const Setup& setup, const Side& side, const walls::MovingWall& wall, const BallStore& balls)
      : point(wall.point_out(side.start)),
        normal(wall.direction_out(side.closest.normal)),
        way(way_out(normal, setup)),
        velocity(balls.motion[side.slot].velocity),
        mobility(balls.clump_of(side.slot) != 0 ? mobility_in_clump(side.slot, normal, way, balls)
                                                : 1 / balls.motion[side.slot].mass),
        restitution(
            setup.materials.empty()
                ? 1
                : setup.materials.mix(balls.motion[side.slot].material, setup.materials.of_wall(side.wall))
                      .restitution) {}

  /// Of the ball's velocity along the normal.
  double change_by(const walls::MovingWall& wall) const {
    const double approach = std::max(dot(wall.velocity_at(point) - velocity, normal), 0.0);
    const double of_wall =
        wall.is_free() ? dot(way, way) * wall.response()->mobility(point - wall.pivot(), normal) : 0;
    return mobility > 0 ? (1 + restitution) * approach / (1 + of_wall / mobility) : 0;
  }

  Vec3 impulse_on_wall(double change) const {
    return change > 0 ? (-change * dot(way, way) / mobility) * normal : Vec3{};
  }

  void give(double change, Side& side, BallStore& balls) const {
    Motion& motion = balls.motion[side.slot];
    if (balls.clump_of(side.slot) == 0) {
      motion.velocity += change * way;
      side.impulse += motion.mass * (change * way);
    } else if (change > 0) {
      strike_clump(side.slot, (change / mobility) * way, balls);
      side.impulse += (change / mobility) * way;
    }
  }
};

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
              walls::for_each_part(near, wall.parts(), start, ball.radius, [&](std::uint32_t part) {
                const ClosestPoint closest = wall.parts().closest_point(part, start);
                if (closest.distance > kOnTheWall * ball.radius && closest.distance < ball.radius)
                  found.push_back({slot, near.wall, part, image - ball.center, start, closest, ball.center,
                                   pose_of_clump(slot, balls)});
              });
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
  for (int attempt = 0;; ++attempt) {
    const auto side = std::ranges::find_if(
        sides, [&](const Side& one) { return blocks(one, walls.all()[one.wall], balls.sphere[one.slot]); });
    if (side == sides.end()) return attempt > 0;
    const Slot slot = side->slot;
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
    const Vec3 center = balls.sphere[slot].center;
    attempt < kSlides ? put_at(center + std::max(dot(carried - center, normal), 0.0) * way_out(normal, setup),
                               slot, nullptr, balls)
                      : put_at(setup.flatness.in_plane(carried), slot, &side->clump_pose, balls);
    if (setup.force_law == nullptr) continue;
    side->awaits_bounce = wall.is_free();
    if (side->awaits_bounce) continue;
    const Bounce bounce(setup, *side, wall, balls);
    bounce.give(bounce.change_by(wall), *side, balls);
  }
}

Trouble Backstop::hold(const Setup& setup, Walls& walls, BallStore& balls) {
  Trouble trouble;
  held_.clear();
  for (auto first = sides_.begin(), last = first; first != sides_.end(); first = last) {
    const Slot lead = balls.lead_of(first->slot);
    while (last != sides_.end() && balls.lead_of(last->slot) == lead) ++last;
    if (!put_back(setup, walls, {first, last}, balls, trouble)) continue;
    for (const Slot slot : balls.slots_with(lead))
      held_.push_back({slot, balls.is_lead(lead) ? first->clump_pose.position : first->from});
  }
  if (setup.force_law != nullptr && !walls.responders().empty()) bounce_off_free_walls(setup, walls, balls);
  return trouble;
}

void Backstop::add_reactions(const Setup& setup, const Walls& walls, LoadTotals& totals) const {
  for (const Side& side : sides_) {
    if (side.impulse == Vec3{}) continue;
    totals.parts(1)[0].add_reaction(side.wall, side.from + side.to_image - walls.all()[side.wall].pivot(),
                                    {side.impulse / setup.options.dt}, 1);
  }
}

/// Several balls may strike a light wall at once, so they take turns by id, and each process moves its copy
/// of the wall. A grain bounces off one such wall in a step.
void Backstop::bounce_off_free_walls(const Setup& setup, Walls& walls, BallStore& balls) {
  struct Turn {
    Id id;
    std::uint32_t wall;
    Bounce bounce;
    /// Its process, and its place in the sides there.
    std::size_t rank, side;
  };
  const std::size_t rank = setup.ranks->share().number;
  std::vector<Turn> turns;
  for (std::size_t k = 0; k < sides_.size(); ++k) {
    const Side& side = sides_[k];
    if (!side.awaits_bounce ||
        (!turns.empty() && balls.lead_of(sides_[turns.back().side].slot) == balls.lead_of(side.slot)))
      continue;
    turns.push_back(
        {balls.id[side.slot], side.wall, Bounce(setup, side, walls.all()[side.wall], balls), rank, k});
  }
  turns = setup.ranks->gathered(std::move(turns));
  std::ranges::sort(turns, {}, &Turn::id);
  for (const Turn& turn : turns) {
    walls::MovingWall& wall =
        walls.responder(std::ranges::lower_bound(walls.responders(), turn.wall) - walls.responders().begin());
    const double change = turn.bounce.change_by(wall);
    wall.strike(turn.bounce.point, turn.bounce.impulse_on_wall(change));
    if (turn.rank == rank) turn.bounce.give(change, sides_[turn.side], balls);
  }
}

}  // namespace carom::dynamics
