#include "dynamics/step/cell/barostat.hpp"

#include <algorithm>

#include "dynamics/step/cell/deformation.hpp"
#include "dynamics/step/clumps/clump_loads.hpp"
#include "dynamics/step/contacts/contact_forces.hpp"
#include "numeric/exact_sum.hpp"
#include "parallel/merge_blocks.hpp"

namespace carom::dynamics {
namespace {

struct Pressing {
  /// The normal stresses, times the volume.
  std::array<ExactSum, 3> virial;
  /// Of the contacts: force times length, and force times overlap.
  ExactSum work, yielding;
  /// Of the balls: mass times the square of the diameter.
  ExactSum inertia;

  void add_to_virial(Vec3 left, Vec3 right) {
    for (std::size_t axis = 0; axis < 3; ++axis) virial[axis].add(left[axis] * right[axis]);
  }
  void add(const Pressing& other) {
    for (std::size_t axis = 0; axis < 3; ++axis) virial[axis].add(other.virial[axis]);
    work.add(other.work);
    yielding.add(other.yielding);
    inertia.add(other.inertia);
  }
};

Pressing pressing_in(const Patch& patch, const Setup& setup, const ContactSet& contacts) {
  const BallStore& balls = contacts.balls;
  Pressing sums;
  for (Slot slot = patch.begin; slot < patch.end; ++slot) {
    if (balls.is_vacant(slot) || balls.lead_of(slot) != slot) continue;
    const Motion& motion = balls.contact_motion()[slot];
    const auto [center, radius] =
        balls.is_lead(slot) ? Sphere{balls.body[slot].center, balls.body[slot].reach} : balls.sphere[slot];
    const Vec3 velocity = setup.cell.velocity_in_flow(
        motion.velocity + cross(motion.spin, center - balls.sphere[slot].center), center);
    sums.add_to_virial(motion.mass * velocity, velocity);
    sums.inertia.add(4 * motion.mass * radius * radius);
  }
  const std::vector<ContactPlace> owned = owned_contacts(patch);
  const std::vector<ContactForces> forces = forces_of(owned, setup, balls);
  for (std::size_t k = 0; k < owned.size(); ++k) {
    const auto [a, b] = patch.slots(owned[k].contact);
    const auto [normal, depth] = contacts.overlap_of(patch, owned[k].contact);
    const double distance = balls.sphere[a].radius + (a == b ? 0 : balls.sphere[b].radius) - depth;
    const double push = std::abs(dot(forces[k].force, normal));
    sums.add_to_virial(-distance * normal, forces[k].force);
    sums.work.add(push * distance);
    sums.yielding.add(push * std::abs(depth));
  }
  for_each_inner_lever(patch, setup, balls,
                       [&](Slot, Vec3 lever, Vec3 force) { sums.add_to_virial(lever, force); });
  return sums;
}

}  // namespace

void hold_pressure(const Setup& setup, const ContactSet& contacts, CellState& cell) {
  constexpr double kInertialNumber = 0.01;
  const CellMotion& motion = setup.options.cell;
  const Pressing sums = setup.ranks->merged(parallel::merge_blocks(
      contacts.patches.size(), 1, setup.team,
      [&](std::size_t index, std::size_t) { return pressing_in(contacts.patches[index], setup, contacts); }));
  const double inertia = sums.inertia.value();
  if (inertia == 0) return;
  const double volume = setup.flatness.room_of(cell.domain.period);
  const double most_pressure = largest_component(motion.pressure);
  // As if each contact followed the strain, which overstates it. A loose sample counts as a gas.
  const double work = sums.work.value();
  const double modulus = std::max(
      sums.yielding.value() > 0 ? work / sums.yielding.value() * work / (setup.flatness.dimensions() * volume)
                                : 0,
      2 * most_pressure);
  const double interval = kStepsBetweenPressures * setup.options.dt;
  // Any quicker, and the contacts' dashpots would answer each change of rate with a greater one.
  const double response = std::max(10 * interval, 4 * std::sqrt(inertia / (3 * modulus * volume)));
  const double most = motion.max_strain_rate.value_or(
      std::max(kInertialNumber * std::sqrt(most_pressure * volume / inertia), wanted_flow(motion).size()));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (motion.pressure[axis] == 0) continue;
    const double prompt = (sums.virial[axis].value() / volume - motion.pressure[axis]) / (modulus * response);
    double& lasting = cell.lasting_rate[axis];
    const double next = lasting + prompt * interval / (4 * response);
    // It does not build up while the rate is at its limit, or a sample would be overloaded as it jams.
    lasting = std::clamp(
        std::abs(next + prompt) < most || std::abs(next) < std::abs(lasting) ? next : lasting, -most, most);
    cell.held_rate[axis] = std::clamp(lasting + prompt, -most, most);
  }
}

}  // namespace carom::dynamics
