#include "dynamics/step/division/encounters.hpp"

#include <algorithm>

#include "search/swept_search.hpp"

namespace carom::dynamics {

template <class Suits>
Need Encounters::halve_until(const ContactKey& key, const Suits& suits) const {
  Halvings halvings = fewest_;
  while (halvings <= StepParts::kMostHalvings && !suits(halved(setup_.options.dt, halvings))) ++halvings;
  return halvings > fewest_ ? Need{halvings, key} : Need{};
}

Need Encounters::of_pair(const Mover& a, const Mover& b, Vec3 offset) const {
  if (a.id > b.id) return of_pair(b, a, -offset);
  const Motion& of_a = a.motion;
  const Motion& of_b = b.motion;
  const double radii = a.sphere.radius + b.sphere.radius;
  if (a.id == b.id || (a.clump != 0 && a.clump == b.clump) || !(radii > 0) ||
      (of_a.frozen != 0 && of_b.frozen != 0))
    return {};
  Vec3 velocity = of_b.velocity - of_a.velocity;
  if (setup_.cell.flows()) velocity += setup_.cell.gradient()(offset - (b.sphere.center - a.sphere.center));
  const double acceleration = (a.push + b.push) + (of_a.frozen != of_b.frozen ? gravity_ : 0);
  // The law's reach may be slow to work out, and cannot matter to balls that touch.
  const double across = setup_.reach > 0 && dot(offset, offset) >= radii * radii
                            ? radii + setup_.law->reach(std::max(a.sphere.radius, b.sphere.radius))
                            : radii;
  const auto meets = [&](double length) {
    const double reach = across + 0.5 * acceleration * length * length;
    return least_square_along(offset, length * velocity) < reach * reach;
  };
  if (!meets(longest())) return {};
  Encounter encounter{length(velocity), acceleration, 0.5 * radii, {}, std::max(a.haste, b.haste)};
  if (setup_.force_law != nullptr) {
    const auto [normal, distance] = separation(offset, true);
    const double mass = of_a.frozen != 0   ? of_b.mass
                        : of_b.frozen != 0 ? of_a.mass
                                           : of_a.mass * of_b.mass / (of_a.mass + of_b.mass);
    encounter.approach = {of_a.material,
                          of_b.material,
                          mass,
                          a.sphere.radius * b.sphere.radius / radii,
                          std::max(radii - distance, 0.0),
                          std::abs(dot(velocity, normal))};
  }
  return halve_until({a.id, false, b.id}, [&](double length) {
    return rule_.suits(encounter, length, setup_.force_law) || !meets(length);
  });
}

/// Bounds the ball's way in the frame of a wall. It has none if it cannot reach a wall that turns.
Encounter Encounters::toward(const walls::MovingWall& wall, const Mover& ball, Vec3 image,
                             double length) const {
  const Vec3 velocity = ball.motion.velocity;
  Encounter encounter{carom::length(velocity), ball.push + gravity_, ball.sphere.radius, {}};
  if (wall.moving_time(time_, time_ + length) == 0) return encounter;
  const walls::MovingWall::ShapeMotion& motion = wall.shape_motion();
  const double own_speed = encounter.speed;
  const double at_rest = wall.moves_throughout(time_, time_ + length) ? 0 : own_speed;
  const double unsteady = wall.unsteady_speed(length);
  encounter.speed = std::max(carom::length(velocity - motion.velocity), at_rest) + unsteady;
  if (motion.spin == Vec3{}) return encounter;
  const Vec3 lever = image - wall.pivot();
  const double reach = motion.radius + ball.sphere.radius + 0.5 * encounter.acceleration * length * length +
                       ((at_rest > 0 ? carom::length(motion.velocity) : 0) + unsteady) * length;
  if (least_square_along(lever, length * (velocity - motion.velocity)) >= reach * reach) return {};
  const Vec3 of_wall = motion.velocity + cross(motion.spin, lever);
  encounter.speed = std::max(carom::length(velocity - of_wall), at_rest) + unsteady;
  encounter.acceleration += carom::length(motion.spin) * (own_speed + carom::length(of_wall));
  return encounter;
}

Need Encounters::with_wall(const Mover& ball, std::uint32_t number, std::uint32_t part) const {
  const walls::MovingWall& wall = walls_.all()[number];
  const auto [center, radius] = ball.sphere;
  if (!wall.is_present() || ball.motion.frozen != 0 || !(radius > 0)) return {};
  const bool turns = wall.shape_motion().spin != Vec3{};
  const bool is_flat = wall.parts().plane() != nullptr && !turns;
  const bool is_convex = !std::holds_alternative<walls::Frustum>(wall.parts().shape()) && !turns;
  const double haste = ball.haste * Walls::haste_of(wall).for_mass(ball.motion.mass);
  Need need;
  walls::for_each_image(wall, setup_.cell, center, reach_of_images(wall, ball), [&](Vec3 image) {
    const ClosestPoint closest = wall.parts().closest_point(part, wall.point_home(image));
    const double gap = closest.distance - radius;
    const Vec3 normal = wall.direction_out(closest.normal);
    const double closing = -dot(ball.motion.velocity, normal);
    const double of_wall = dot(wall.shape_motion().velocity, normal);
    need.add(halve_until({ball.id, true, number}, [&](double length) {
      Encounter encounter = toward(wall, ball, image, length);
      // A convex part lies behind its tangent plane, so only the way toward that can bring the two closer.
      const double moving = wall.moving_time(time_, time_ + length) > 0 ? closing + of_wall : closing;
      const double still = wall.moves_throughout(time_, time_ + length) ? moving : closing;
      const Encounter head_on{
          (gap < 0 ? std::max(std::abs(moving), std::abs(still)) : std::max({moving, still, 0.0})) +
              wall.unsteady_speed(length),
          ball.push + std::max(-dot(setup_.options.gravity, normal), 0.0),
          radius,
          {}};
      if (gap >= (is_convex ? head_on : encounter).travel(length)) return true;
      if (is_flat) encounter = head_on;
      encounter.approach = {ball.motion.material, setup_.materials.of_wall(number),
                            ball.motion.mass,     radius,
                            std::max(-gap, 0.0),  turns ? encounter.speed : head_on.speed};
      encounter.haste = haste;
      return rule_.suits(encounter, length, setup_.force_law);
    }));
  });
  return need;
}

Need Encounters::with_outlets(const Mover& ball, const Outlets& outlets) const {
  if (ball.motion.frozen != 0 || !(ball.sphere.radius > 0)) return {};
  const Encounter path{length(ball.motion.velocity), ball.push + gravity_, ball.sphere.radius, {}};
  const Encounter bend{0, path.acceleration, path.size, {}};
  return halve_until({ball.id, false, ball.id}, [&](double length) {
    return rule_.suits_travel(bend, length, setup_.force_law) ||
           !outlets.may_be_within(ball.sphere.center, path.travel(length));
  });
}

/// A periodic cell follows a wall, so an image that is farther than this from the cell cannot meet it.
double Encounters::reach_of_images(const walls::MovingWall& wall, const Mover& ball) const {
  if (setup_.cell.is_open()) return 0;
  const double speed = length(ball.motion.velocity - wall.shape_motion().velocity);
  return ball.sphere.radius +
         Encounter{std::max(speed, length(ball.motion.velocity)) + wall.unsteady_speed(longest()),
                   ball.push + gravity_,
                   0,
                   {}}
             .travel(longest());
}

double Encounters::swerve(const Mover& ball) const {
  return 0.5 * (ball.motion.frozen != 0 ? gravity_ : ball.push) * longest() * longest();
}

double Encounters::reach_to_walls(const Mover& ball) const {
  const double length = longest();
  double reach = Encounter{carom::length(ball.motion.velocity), ball.push + gravity_, 0, {}}.travel(length);
  for (const std::size_t number : walls_.movers()) {
    const walls::MovingWall& wall = walls_.all()[number];
    if (!wall.is_present() || wall.tilts()) continue;
    walls::for_each_image(
        wall, setup_.cell, ball.sphere.center, reach_of_images(wall, ball),
        [&](Vec3 image) { reach = std::max(reach, toward(wall, ball, image, length).travel(length)); });
  }
  return reach;
}

}  // namespace carom::dynamics
