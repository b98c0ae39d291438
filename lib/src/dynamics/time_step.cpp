#include "dynamics/time_step.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "carom/error.hpp"
#include "geometry/limits.hpp"
#include "geometry/plane.hpp"
#include "parallel/merge_blocks.hpp"
#include "search/travel.hpp"

namespace carom::dynamics {
namespace {

/// Keeps the error of a rebound under 1%.
constexpr double kSuggestedStepsPerContact = 40;
/// With fewer, a ball among several neighbors is near the limit of Verlet's stability.
constexpr double kFewestStepsPerContact = 6;
/// How far a hard ball should move in one step, in radii.
constexpr double kSuggestedTravel = 0.1;

/// The worst that the balls offer.
struct Survey {
  GrainExtremes grains;
  double least_radius = HUGE_VAL;
  Travel velocities;
  /// Against gravity, times its strength.
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;
  double wall_speed = 0;

  void add(const Survey& other) {
    grains.least_mass = std::min(grains.least_mass, other.grains.least_mass);
    grains.most_radius_per_mass = std::max(grains.most_radius_per_mass, other.grains.most_radius_per_mass);
    grains.most_mass_per_cube = std::max(grains.most_mass_per_cube, other.grains.most_mass_per_cube);
    least_radius = std::min(least_radius, other.least_radius);
    velocities.add(other.velocities);
    lowest = std::min(lowest, other.lowest);
    highest = std::max(highest, other.highest);
  }

  /// Of the fastest ball, once it has fallen as far as it can, and from the fastest wall.
  double top_speed() const {
    const double speed = velocities.farthest();
    return std::sqrt(speed * speed + 2 * std::max(highest - lowest, 0.0)) + wall_speed;
  }
};

/// What a ball can fall onto.
struct Floors {
  std::vector<Plane> planes;
  /// Of the other walls, as Survey::lowest.
  double lowest = HUGE_VAL;
};

Floors floors_of(const Engine& engine) {
  const Vec3 gravity = engine.options.gravity;
  Floors floors;
  for (const equipment::MovingWall& wall : engine.walls.all()) {
    if (const Plane* plane = wall.parts().plane()) {
      const Plane now{wall.point_out(plane->point), wall.direction_out(plane->normal)};
      if (dot(now.normal, gravity) < 0) floors.planes.push_back(now);
      continue;
    }
    for (const Vec3 corner : corners_of(wall.parts().bounds()))
      floors.lowest = std::min(floors.lowest, -dot(wall.point_out(corner), gravity));
  }
  return floors;
}

Survey survey_ball(const Sphere& sphere, const Motion& motion, Vec3 gravity, const Floors& floors) {
  const auto [center, radius] = sphere;
  Survey ball;
  if (motion.frozen == 0 && radius > 0)
    ball.grains = {motion.mass, radius / motion.mass, motion.mass / (radius * radius * radius)};
  if (radius > 0) ball.least_radius = radius;
  ball.velocities.add(motion.velocity);
  ball.highest = -dot(center, gravity);
  ball.lowest = std::min(ball.highest, floors.lowest);
  for (const Plane& floor : floors.planes)
    ball.lowest = std::min(ball.lowest, ball.highest + height(center, floor) * dot(floor.normal, gravity));
  return ball;
}

/// Its smallest ball, anywhere in its region, and as fast as one in a thousand.
Survey survey_inlet(const Inlet& inlet, Vec3 gravity, const Floors& floors) {
  const double radius = inlet.supply.sizes().least_radius();
  const Grains& grains = inlet.supply.grains();
  Survey whole;
  for (const Vec3 corner : corners_of(inlet.region.bounds())) {
    for (const double deviations : {-4.0, 4.0}) {
      const Vec3 velocity = grains.velocity + Vec3{deviations * grains.velocity_spread, 0, 0};
      whole.add(
          survey_ball({corner, radius}, {velocity, 0, 0, {}, inlet.supply.mass_of(radius)}, gravity, floors));
    }
  }
  return whole;
}

Survey survey(const Engine& engine, std::span<const Fill> fills = {}) {
  const Vec3 gravity = engine.options.gravity;
  const Floors floors = floors_of(engine);
  const BallStore& balls = engine.balls;
  Survey whole =
      parallel::merge_blocks(balls.size(), kBallGrain, engine.team, [&](std::size_t begin, std::size_t end) {
        Survey block;
        for (std::size_t slot = begin; slot < end; ++slot) {
          if (balls.is_vacant(slot)) continue;
          const Sphere ball{engine.lattice.inside_cell(balls.sphere[slot].center), balls.sphere[slot].radius};
          block.add(survey_ball(ball, balls.motion[slot], gravity, floors));
        }
        return block;
      });
  whole = engine.partners->merged(whole);
  for (const Spout& spout : engine.spouts()) whole.add(survey_inlet(spout.inlet(), gravity, floors));
  for (const Fill& fill : fills)
    whole.add(survey_inlet(Inlet(fill.region, fill.grains, engine, "fill"), gravity, floors));
  for (const equipment::MovingWall& wall : engine.walls.all())
    whole.wall_speed = std::max(whole.wall_speed, wall.is_present() ? wall.top_speed() : 0);
  return whole;
}

/// Two significant digits, which is all that an estimate has.
double rounded(double estimate) {
  std::array<char, 32> digits{};
  const char* end =
      std::to_chars(digits.begin(), digits.end(), estimate, std::chars_format::scientific, 1).ptr;
  std::from_chars(digits.data(), end, estimate);
  return estimate;
}

double suggestion(const Engine& engine, const Survey& found) {
  const std::optional<double> contact = engine.law().contact_time(found.grains, 2 * found.top_speed());
  return rounded(contact ? *contact / kSuggestedStepsPerContact
                         : kSuggestedTravel * found.least_radius / found.top_speed());
}

}  // namespace

double suggested_step(const Engine& engine, std::span<const Fill> fills) {
  const double step = suggestion(engine, survey(engine, fills));
  if (step > 0 && is_length(step)) return step;
  throw Error("no time step can be suggested, since no ball moves or has anywhere to fall; give dt");
}

std::vector<std::string> step_warnings(const Engine& engine) {
  const Survey found = survey(engine);
  const double dt = engine.options.dt;
  const std::string advice =
      "; dt is " + to_text(dt) + ", and " + to_text(suggestion(engine, found)) + " would be safe";
  const std::size_t count = engine.size();
  std::vector<std::string> warnings;
  const std::optional<double> contact = engine.law().contact_time(found.grains, 2 * found.top_speed());
  if (contact && *contact < kFewestStepsPerContact * dt) {
    warnings.push_back("the stiffest contact lasts only " + to_text(rounded(*contact / dt)) +
                       " steps, so the run may blow up" + advice);
  }
  if (count > 1 && found.velocities.approach() * dt > 2 * found.least_radius) {
    warnings.push_back("balls move far enough in one step to pass through each other" + advice);
  }
  if (engine.walls.has_surfaces() && found.top_speed() * dt > found.least_radius) {
    warnings.push_back(
        "a ball may move farther than its radius in one step, and so pass through a mesh or other thin wall" +
        advice);
  }
  if (std::holds_alternative<Reflect>(engine.options.law) && found.wall_speed > 0 && count > 1)
    warnings.emplace_back(
        "under the reflect law, balls that a moving wall drives can gain energy without limit; use impulse");
  return warnings;
}

}  // namespace carom::dynamics
