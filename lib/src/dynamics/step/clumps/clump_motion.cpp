#include "dynamics/step/clumps/clump_motion.hpp"

#include "geometry/limits.hpp"

namespace carom::dynamics {
namespace {

void kick_body(const Integrator::Constants& constants, double mass, int halves, RigidBody& body) {
  const double half_step = 0.5 * constants.dt;
  const Vec3 change =
      constants.flatness.in_plane(constants.of_gravity + (half_step / mass) * body.load.force);
  for (int half = 0; half < halves; ++half) {
    body.velocity += change;
    body.angular_momentum += half_step * body.load.torque;
  }
}

void drift_body(const Integrator::Constants& constants, Id id, RigidBody& body, Trouble& trouble) {
  if (const auto& cell = constants.deformation; cell && cell->kick != Gradient{})
    body.velocity += cell->kick(body.center - cell->origin);
  const Vec3 next = body.center + constants.dt * body.velocity;
  const Vec3 room = constants.farthest - sizes_of(next);
  if (room.x > body.reach && room.y > body.reach && room.z > body.reach) {
    body.center = next;
  } else {
    body.velocity = {};
    trouble.add({.runaway = id});
  }
  if (rigid::tumble(body.angular_momentum, constants.dt, body.inertia)) return;
  body.angular_momentum = {};
  trouble.add({.whirling = id});
}

void drift_clump(const Integrator::Constants& constants, int kicks, Slot lead, const Vec3* anchors,
                 BallStore& balls, Integrator::Drift& drift) {
  if (balls.motion[lead].frozen == 0) {
    kick_body(constants, balls.motion[lead].mass, kicks, balls.body[lead]);
    drift_body(constants, balls.id[lead], balls.body[lead], drift.trouble);
    place_balls(lead, balls);
  }
  for (const Slot slot : balls.slots_with(lead)) {
    Vec3 moved = balls.sphere[slot].center - anchors[slot];
    Vec3 velocity = balls.motion[slot].velocity;
    if (const auto& cell = constants.deformation) {
      moved -= cell->strain(anchors[slot] - cell->origin);
      velocity -= cell->flow(balls.sphere[slot].center - cell->origin);
    }
    drift.travel.add(moved);
    drift.velocities.add(velocity);
  }
}

}  // namespace

void set_motions(Slot lead, const BallStore& balls, Motion* motions) {
  const RigidBody& body = balls.body[lead];
  const auto [frame, spin] = rigid::attitude_of(body.inertia, body.angular_momentum);
  for (const Slot slot : balls.slots_with(lead)) {
    motions[slot].velocity = body.velocity + cross(spin, frame.direction_out(balls.member[slot].offset));
    motions[slot].spin = spin;
  }
}

void place_balls(Slot lead, BallStore& balls) {
  const RigidBody& body = balls.body[lead];
  const auto [frame, spin] = rigid::attitude_of(body.inertia, body.angular_momentum);
  for (const Slot slot : balls.slots_with(lead)) {
    const Vec3 lever = frame.direction_out(balls.member[slot].offset);
    balls.sphere[slot].center = body.center + lever;
    balls.motion[slot].velocity = body.velocity + cross(spin, lever);
    balls.motion[slot].spin = spin;
  }
}

Integrator::Drift drift_with_clumps(const Integrator& integrator, Integrator::Kicks kicks, RowRange slots,
                                    const Vec3* anchors, BallStore& balls) {
  Integrator::Drift drift;
  for (Slot first = slots.begin, last = first; first < slots.end; first = last) {
    const Member& member = balls.member[first];
    if (member.clump != 0) {
      last += member.count - member.place;
      if (member.place == 0) drift_clump(integrator.constants(), kicks.before, first, anchors, balls, drift);
      continue;
    }
    while (last < slots.end && balls.member[last].clump == 0) ++last;
    drift.add(integrator.drift(kicks, {first, last}, anchors, balls));
  }
  return drift;
}

void kick_clumps(const Setup& setup, const Integrator& integrator, BallStore& balls) {
  if (balls.member.empty()) return;
  setup.team.for_each_block(balls.size(), kBallGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for_each_lead(balls, begin, end, [&](Slot lead) {
      if (balls.motion[lead].frozen != 0) return;
      kick_body(integrator.constants(), balls.motion[lead].mass, 1, balls.body[lead]);
      set_motions(lead, balls, balls.half_step.data());
    });
  });
}

double mobility_in_clump(Slot slot, Vec3 normal, Vec3 way, const BallStore& balls) {
  const Slot lead = balls.lead_of(slot);
  const RigidBody& body = balls.body[lead];
  const Vec3 lever = balls.sphere[slot].center - body.center;
  return dot(normal, way / balls.motion[lead].mass +
                         cross(rigid::attitude_of(body.inertia, cross(lever, way)).spin, lever));
}

void strike_clump(Slot slot, Vec3 impulse, BallStore& balls) {
  const Slot lead = balls.lead_of(slot);
  RigidBody& body = balls.body[lead];
  const double mass = balls.motion[lead].mass;
  const Vec3 lever = balls.sphere[slot].center - body.center;
  body.velocity += impulse / mass;
  body.angular_momentum += cross(lever, impulse);
  set_motions(lead, balls, balls.motion.data());
}

}  // namespace carom::dynamics
