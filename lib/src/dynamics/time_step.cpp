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

  void add(const Survey& other) {
    grains.least_mass = std::min(grains.least_mass, other.grains.least_mass);
    grains.most_radius_per_mass = std::max(grains.most_radius_per_mass, other.grains.most_radius_per_mass);
    grains.most_mass_per_cube = std::max(grains.most_mass_per_cube, other.grains.most_mass_per_cube);
    least_radius = std::min(least_radius, other.least_radius);
    velocities.add(other.velocities);
    lowest = std::min(lowest, other.lowest);
    highest = std::max(highest, other.highest);
  }

  /// Of the fastest ball, once it has fallen as far as it can.
  double top_speed() const {
    const double speed = velocities.farthest();
    return std::sqrt(speed * speed + 2 * std::max(highest - lowest, 0.0));
  }
};

Survey survey(const Engine& engine) {
  const Vec3 gravity = engine.options.gravity;
  std::vector<Plane> floors;
  for (const Wall& wall : engine.options.walls) {
    const Plane plane = normalized(std::get<Plane>(wall.shape), "");
    if (dot(plane.normal, gravity) < 0) floors.push_back(plane);
  }
  return parallel::merge_blocks(
      engine.balls.size(), kBallGrain, engine.team, [&](std::size_t begin, std::size_t end) {
        Survey block;
        for (std::size_t slot = begin; slot < end; ++slot) {
          const Vec3 center = engine.lattice.inside_cell(engine.balls.sphere[slot].center);
          const double radius = engine.balls.sphere[slot].radius;
          const Motion& motion = engine.balls.motion[slot];
          Survey ball;
          if (motion.frozen == 0 && radius > 0)
            ball.grains = {motion.mass, radius / motion.mass, motion.mass / (radius * radius * radius)};
          if (radius > 0) ball.least_radius = radius;
          ball.velocities.add(motion.velocity);
          ball.lowest = ball.highest = -dot(center, gravity);
          for (const Plane& floor : floors)
            ball.lowest =
                std::min(ball.lowest, ball.highest + height(center, floor) * dot(floor.normal, gravity));
          block.add(ball);
        }
        return block;
      });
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

double suggested_step(const Engine& engine) {
  const double step = suggestion(engine, survey(engine));
  if (step > 0 && is_length(step)) return step;
  throw Error("no time step can be suggested, since no ball moves or has anywhere to fall; give dt");
}

std::vector<std::string> step_warnings(const Engine& engine) {
  const Survey found = survey(engine);
  const double dt = engine.options.dt;
  const std::string advice =
      "; dt is " + to_text(dt) + ", and " + to_text(suggestion(engine, found)) + " would be safe";
  std::vector<std::string> warnings;
  const std::optional<double> contact = engine.law().contact_time(found.grains, 2 * found.top_speed());
  if (contact && *contact < kFewestStepsPerContact * dt) {
    warnings.push_back("the stiffest contact lasts only " + to_text(rounded(*contact / dt)) +
                       " steps, so the run may blow up" + advice);
  }
  if (engine.balls.size() > 1 && found.velocities.approach() * dt > 2 * found.least_radius) {
    warnings.push_back("balls move far enough in one step to pass through each other" + advice);
  }
  return warnings;
}

}  // namespace carom::dynamics
