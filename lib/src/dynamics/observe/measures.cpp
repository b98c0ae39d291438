#include <algorithm>
#include <array>

#include "dynamics/observe/filled_volume.hpp"
#include "dynamics/observe/observation.hpp"
#include "dynamics/step/clumps/clump_loads.hpp"
#include "dynamics/step/contacts/contact_forces.hpp"
#include "geometry/mass.hpp"
#include "numeric/exact_sum.hpp"
#include "parallel/merge_blocks.hpp"

namespace carom::dynamics {
namespace {

double kinetic_energy(const Motion& motion) {
  return 0.5 * motion.mass * dot(motion.velocity, motion.velocity);
}

/// A solid sphere's moment of inertia is 2/5 m r^2.
double rotational_energy(const Motion& motion, double radius) {
  const Vec3 rim_velocity = radius * motion.spin;
  return 0.2 * motion.mass * dot(rim_velocity, rim_velocity);
}

using Presence = Selection::Presence;

/// A ball that is alone, or a clump.
struct MovingGrain {
  Vec3 center;
  Motion motion;
  double displaced_mass, rotational_energy;
};

/// A ball counts where its center is. Only its volume and what makes up the stress are shared out.
struct Totals {
  enum Scalar : std::uint8_t {
    kBalls,
    kFreeBalls,
    kPartners,
    kKinetic,
    kRotational,
    kGravitational,
    kElastic,
    kSharedVolume,
    kSharedMass,
    kScalars
  };

  std::array<ExactSum, kScalars> scalars;
  std::array<ExactSum, 3> momentum, shared_momentum;
  /// Of mass times velocity times velocity, and of lever times force.
  Virial of_motion, of_contacts;
  SolidSpread spread;
  double deepest_overlap = 0;

  void add_ball(const Sphere& ball, const Motion& motion, Presence presence, const Setup& setup) {
    add_room(setup.flatness.room_of(ball.radius), presence);
    add_grain({ball.center, motion, setup.ambient.displaced_mass(ball.radius),
               rotational_energy(motion, ball.radius)},
              presence, setup);
  }

  void add_room(double room, Presence of_ball) {
    scalars[kBalls].add(of_ball.centers);
    scalars[kSharedVolume].add(of_ball.share * room);
  }

  void add_grain(const MovingGrain& grain, Presence presence, const Setup& setup) {
    if (grain.motion.frozen != 0) return;
    const auto [centers, share] = presence;
    Motion motion = grain.motion;
    motion.velocity = setup.cell.velocity_in_flow(motion.velocity, grain.center);
    scalars[kFreeBalls].add(centers);
    scalars[kKinetic].add(centers * kinetic_energy(motion));
    scalars[kRotational].add(centers * grain.rotational_energy);
    scalars[kGravitational].add(centers * -(motion.mass - grain.displaced_mass) *
                                dot(setup.options.gravity, grain.center));
    scalars[kSharedMass].add(share * motion.mass);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      momentum[axis].add(centers * motion.mass * motion.velocity[axis]);
      shared_momentum[axis].add(share * motion.mass * motion.velocity[axis]);
    }
    of_motion.add((share * motion.mass) * motion.velocity, motion.velocity);
  }

  void add(const Totals& other) {
    for (std::size_t k = 0; k < scalars.size(); ++k) scalars[k].add(other.scalars[k]);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      momentum[axis].add(other.momentum[axis]);
      shared_momentum[axis].add(other.shared_momentum[axis]);
    }
    of_motion.add(other.of_motion);
    of_contacts.add(other.of_contacts);
    spread.add(other.spread);
    deepest_overlap = std::max(deepest_overlap, other.deepest_overlap);
  }

  double operator[](Scalar scalar) const { return scalars[scalar].value(); }
};

double elastic_energy(const Setup& setup, const ContactSet& contacts, ContactPlace place, Vec3 force) {
  if (setup.force_law == nullptr) return 0;
  const auto& [patch, contact] = place;
  const double share = patch->is_wall(contact) ? patch->wall_contact(contact).share.of_energy : 1;
  return share * setup.force_law->elastic_energy(settled(place, force, setup, contacts));
}

/// A clump moves where its center is.
void add_clump(Slot lead, const BallStore& balls, const Setup& setup, const Selection& selection,
               Totals& totals) {
  const RigidBody& body = balls.body[lead];
  const double net_share = net_share_of_room(lead, balls, setup.flatness);
  for (const Slot slot : balls.slots_with(lead))
    totals.add_room(net_share * setup.flatness.room_of(balls.sphere[slot].radius),
                    selection.presence_of(balls.sphere[slot], balls.type[slot]));
  Motion motion = balls.motion[lead];
  motion.velocity = body.velocity;
  totals.add_grain({body.center, motion, setup.options.fluid.density * body.volume,
                    0.5 * dot(motion.spin, body.angular_momentum)},
                   selection.presence_of({body.center, 0}, balls.type[lead]), setup);
}

Totals total_of_grains(const Snapshot& world, const ContactSet& contacts, const Patch& patch,
                       const Selection& selection) {
  const BallStore& balls = contacts.balls;
  Totals totals;
  for (Slot slot = patch.begin; slot < patch.end; ++slot) {
    if (balls.is_vacant(slot)) continue;
    if (!selection.has_region()) totals.spread.add_ball(balls.sphere[slot], contacts.cell);
    if (balls.is_lead(slot)) add_clump(slot, balls, world.setup, selection, totals);
    if (balls.clump_of(slot) != 0) continue;
    const Presence presence = selection.presence_of(balls.sphere[slot], balls.type[slot]);
    if (presence.share + presence.centers > 0)
      totals.add_ball(balls.sphere[slot], balls.motion[slot], presence, world.setup);
  }
  return totals;
}

/// Each ball counts with its own side of each contact, from its center to the contact point.
Totals total_of_patch(const Snapshot& world, const ContactSet& contacts, std::size_t index,
                      const Selection& selection) {
  const BallStore& balls = contacts.balls;
  const Patch& patch = contacts.patches[index];
  const auto presence_of = [&](Slot slot) {
    return selection.presence_of(balls.sphere[slot], balls.type[slot]);
  };
  Totals totals = total_of_grains(world, contacts, patch, selection);
  for_each_inner_lever(patch, world.setup, balls, [&](Slot slot, Vec3 lever, Vec3 force) {
    totals.of_contacts.add(presence_of(slot).share * lever, force);
  });
  const std::vector<ContactPlace> owned = owned_contacts(patch);
  const std::vector<ContactForces> forces = forces_of(owned, world.setup, balls);
  for (std::size_t k = 0; k < owned.size(); ++k) {
    const std::size_t contact = owned[k].contact;
    const Overlap overlap = contacts.overlap_of(patch, contact);
    const double energy = elastic_energy(world.setup, contacts, owned[k], forces[k].force);
    const auto [a, b] = patch.slots(contact);
    const double each = a == b ? 1 : 0.5;
    const auto add_side = [&](Slot slot) {
      const auto [centers, share] = presence_of(slot);
      if (share > 0)
        totals.of_contacts.add((share * (each * overlap.depth - balls.sphere[slot].radius)) * overlap.normal,
                               forces[k].force);
      if (centers == 0) return;
      totals.scalars[Totals::kElastic].add(centers * each * energy);
      if (!patch.is_wall(contact) && balls.motion[slot].frozen == 0)
        totals.scalars[Totals::kPartners].add(centers);
      totals.deepest_overlap = std::max(totals.deepest_overlap, contacts.relative_depth(patch, contact));
    };
    add_side(a);
    if (a != b) add_side(b);
  }
  return totals;
}

double share(double part, double whole) { return whole > 0 && std::isfinite(whole) ? part / whole : 0; }

std::array<Vec3, 3> stress_of(const Totals& totals, const std::array<double, 9>& of_contacts, double volume) {
  std::array<Vec3, 3> stress;
  for (std::size_t k = 0; k < of_contacts.size(); ++k) {
    const double of_mean_flow = totals.shared_momentum[k / 3].value() *
                                share(totals.shared_momentum[k % 3].value(), totals[Totals::kSharedMass]);
    stress[k / 3][k % 3] = share((totals.of_motion.sums[k].value() - of_mean_flow) + of_contacts[k], volume);
  }
  return stress;
}

}  // namespace

std::optional<double> pressure_of(const Measures& measures, Flatness flatness) {
  if (measures.volume == 0) return std::nullopt;
  return (measures.stress[0].x + measures.stress[1].y + measures.stress[2].z) / flatness.dimensions();
}

Measured measure(const Snapshot& world, const ContactSet& contacts) {
  return measure(world, contacts, Selection(world.setup));
}

Measured measure(const Snapshot& world, const ContactSet& contacts, const Selection& selection) {
  const Totals totals = world.setup.ranks->merged(parallel::merge_blocks(
      contacts.patches.size(), 1, world.setup.team,
      [&](std::size_t index, std::size_t) { return total_of_patch(world, contacts, index, selection); }));

  const double volume = selection.has_region() ? selection.volume()
                                               : filled_volume(totals.spread, world.walls.all(),
                                                               world.setup.cell, world.setup.flatness);
  const bool has_mean =
      selection.is_everything() && world.setup.collision_law != nullptr && world.averages != nullptr;
  const std::array<double, 9> of_contacts =
      has_mean ? world.averages->mean_virial(*world.setup.ranks) : totals.of_contacts.values();
  const Measures measures{
      .balls = static_cast<std::uint64_t>(totals[Totals::kBalls]),
      .kinetic_energy = totals[Totals::kKinetic],
      .rotational_energy = totals[Totals::kRotational],
      .gravitational_energy = totals[Totals::kGravitational],
      .elastic_energy = totals[Totals::kElastic],
      .momentum = {totals.momentum[0].value(), totals.momentum[1].value(), totals.momentum[2].value()},
      .coordination_number = share(totals[Totals::kPartners], totals[Totals::kFreeBalls]),
      .volume = volume,
      .packing_fraction = share(totals[Totals::kSharedVolume], volume),
      .stress = stress_of(totals, of_contacts, volume),
      .deepest_overlap = totals.deepest_overlap};
  return {measures, of_contacts[0] + of_contacts[4] + of_contacts[8]};
}

}  // namespace carom::dynamics
