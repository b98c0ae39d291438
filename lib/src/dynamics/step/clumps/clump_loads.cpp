#include "dynamics/step/clumps/clump_loads.hpp"

#include "dynamics/step/clumps/clump_motion.hpp"
#include "dynamics/step/contacts/contact_forces.hpp"
#include "numeric/portable_math.hpp"
#include "parallel/merge_blocks.hpp"

namespace carom::dynamics {
namespace {

Load sum_of_loads(Slot lead, const BallStore& balls) {
  const Vec3 center = balls.body[lead].center;
  Load sum;
  for (const Slot slot : balls.slots_with(lead)) {
    const Vec3 force = balls.own_force(slot);
    sum.force += force;
    sum.torque += cross(balls.sphere[slot].center - center, force);
    if (balls.load_terms[slot] != 0) sum.torque += balls.load[slot].torque;
    if (!balls.external_torque.empty()) sum.torque += balls.external_torque[slot];
  }
  return sum;
}

/// The fluid sees a ball of equal volume.
Load with_ambient(const Load& others, const Setup& setup, Slot lead, const BallStore& balls) {
  const RigidBody& body = balls.body[lead];
  const double radius = portable::cbrt(body.volume / ball_mass(1));
  Motion motion = balls.contact_motion()[lead];
  motion.velocity = setup.cell.velocity_in_flow(
      motion.velocity - cross(motion.spin, balls.sphere[lead].center - body.center), body.center);
  const Frame frame = rigid::attitude_of(body.inertia, {}).frame;
  const Vec3 torque = setup.ambient.torque_on(radius, body.inertia.moments, frame.direction_in(motion.spin),
                                              frame.direction_in(others.torque), setup.options.dt);
  return {others.force + setup.ambient.load_on(radius, motion, others, setup.options.dt).force,
          others.torque + frame.direction_out(torque)};
}

}  // namespace

ClumpPace load_clumps(const Setup& setup, BallStore& balls) {
  if (balls.member.empty() || balls.load_terms.empty()) return {};
  return parallel::merge_blocks(balls.size(), kBallGrain, setup.team,
                                [&](std::size_t begin, std::size_t end) {
                                  ClumpPace pace;
                                  for_each_lead(balls, begin, end, [&](Slot lead) {
                                    if (balls.motion[lead].frozen != 0) return;
                                    Load load = sum_of_loads(lead, balls);
                                    if (!setup.ambient.empty()) load = with_ambient(load, setup, lead, balls);
                                    balls.body[lead].load = {setup.flatness.in_plane(load.force),
                                                             setup.flatness.about_normal(load.torque)};
                                    pace.add(pace_of(lead, balls));
                                  });
                                  return pace;
                                });
}

ClumpPace pace_of(Slot lead, const BallStore& balls) {
  // As many as a loose ball can have, whose mass is halved by its partners'.
  constexpr double kUsualContacts = 8;
  const RigidBody& body = balls.body[lead];
  const Motion& motion = balls.contact_motion()[lead];
  std::uint32_t contacts = 0;
  for (const Slot slot : balls.slots_with(lead)) contacts += balls.load_terms[slot] % BallStore::kHostTerm;
  // Euler's equations add at most the square of the spin, and so does going round.
  const double turning = sum_of_sizes(rigid::attitude_of(body.inertia, body.load.torque).spin) +
                         2 * dot(motion.spin, motion.spin);
  return {sum_of_sizes(body.load.force) / motion.mass + turning * body.reach,
          std::max(1.0, contacts / kUsualContacts), body.reach};
}

void for_each_inner_lever(const Patch& patch, const Setup& setup, const BallStore& balls,
                          parallel::FunctionRef<void(Slot, Vec3, Vec3)> visit) {
  if (balls.member.empty()) return;
  std::vector<ContactPlace> places;
  patch.for_each_contact([&](std::size_t contact) { places.push_back({&patch, contact}); });
  const std::vector<ContactForces> forces = forces_of(places, setup, balls);
  for (std::size_t k = 0; k < places.size(); ++k) {
    const auto visit_end = [&](Slot slot, Vec3 force) {
      if (patch.holds(slot) && balls.clump_of(slot) != 0 && balls.motion[slot].frozen == 0)
        visit(slot, balls.body[balls.lead_of(slot)].center - balls.sphere[slot].center, force);
    };
    const auto [a, b] = patch.slots(places[k].contact);
    visit_end(a, forces[k].force);
    if (a != b) visit_end(b, -forces[k].force);
  }
}

}  // namespace carom::dynamics
