#include "dynamics/step/wall_reactions.hpp"

#include <algorithm>

#include "numeric/exact_sum.hpp"
#include "parallel/per_worker.hpp"
#include "walls/servo_area.hpp"

namespace carom::dynamics {
namespace {

struct ReactionSums {
  std::array<ExactSum, 3> force, torque;
  ExactSum touching_mass, giving;

  void add(const WallContact& contact, const walls::MovingWall& wall, double mass) {
    for (std::size_t axis = 0; axis < 3; ++axis) force[axis].add(-contact.load.force[axis]);
    contact.mobility > 0 ? giving.add(1 - 1 / (1 + mass * contact.mobility)) : touching_mass.add(mass);
    if (!wall.response()->turns()) return;
    const Vec3 on_ball = cross(contact.center - wall.pivot(), contact.load.force) + contact.load.torque;
    for (std::size_t axis = 0; axis < 3; ++axis) torque[axis].add(-on_ball[axis]);
  }

  void add(const ReactionSums& other) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      force[axis].add(other.force[axis]);
      torque[axis].add(other.torque[axis]);
    }
    touching_mass.add(other.touching_mass);
    giving.add(other.giving);
  }

  walls::Reaction value(bool with_torque) const {
    const auto vector_of = [](const auto& sums) {
      return Vec3{sums[0].value(), sums[1].value(), sums[2].value()};
    };
    return {
        {vector_of(force), with_torque ? vector_of(torque) : Vec3{}}, touching_mass.value(), giving.value()};
  }
};

/// Of this process, by a wall's place among the responders.
std::vector<ReactionSums> own_sums(const ContactSet& contacts, const Walls& walls,
                                   const parallel::Team& team) {
  const std::span<const std::size_t> numbers = walls.responders();
  parallel::PerWorker<std::vector<ReactionSums>> of_workers(team);
  team.for_each_block(contacts.patches.size(), 1, [&](std::size_t index, std::size_t, std::size_t worker) {
    std::vector<ReactionSums>& sums = of_workers[worker];
    for (const WallContact& contact : contacts.patches[index].wall_contacts) {
      const walls::MovingWall& wall = walls.all()[contact.wall];
      if (wall.response() == nullptr) continue;
      sums.resize(numbers.size());
      sums[std::ranges::lower_bound(numbers, contact.wall) - numbers.begin()].add(
          contact, wall, contacts.balls.motion[contact.slot].mass);
    }
  });
  std::vector<ReactionSums> whole;
  for (const std::vector<ReactionSums>& sums : of_workers.all()) {
    for (std::size_t k = 0; k < sums.size(); ++k)
      k < whole.size() ? whole[k].add(sums[k]) : whole.push_back(sums[k]);
  }
  whole.resize(numbers.size());
  return whole;
}

/// 0 while there are no balls.
double usual_servo_speed(const Setup& setup, const BallStore& balls) {
  constexpr double kRadiiInStep = 1e-3;
  double radius = HUGE_VAL;
  for (const Sphere& ball : balls.own_spheres()) radius = ball.radius < radius ? ball.radius : radius;
  radius = setup.ranks->least(radius);
  return radius < HUGE_VAL ? kRadiiInStep * radius / setup.options.dt : 0;
}

}  // namespace

void load_free_walls(const Setup& setup, const ContactSet& contacts, Walls& walls) {
  const std::size_t count = walls.responders().size();
  if (count == 0) return;
  std::vector<ReactionSums> sums = setup.ranks->gathered(own_sums(contacts, walls, setup.team));
  for (std::size_t k = count; k < sums.size(); ++k) sums[k % count].add(sums[k]);
  for (std::size_t k = 0; k < count; ++k) {
    walls::MovingWall& wall = walls.responder(k);
    if (wall.response()->servo() && wall.state().max_speed == 0) {
      WallState state = wall.state();
      state.max_speed = usual_servo_speed(setup, contacts.balls);
      wall.set_state(state);
    }
    wall.bear(sums[k].value(wall.response()->turns()), setup.options.gravity,
              walls::servo_area(walls.all(), walls.responders()[k], setup.cell, setup.flatness));
  }
}

}  // namespace carom::dynamics
