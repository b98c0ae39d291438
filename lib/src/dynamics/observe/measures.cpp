#include <algorithm>
#include <array>

#include "dynamics/observe/filled_volume.hpp"
#include "dynamics/observe/measured_region.hpp"
#include "dynamics/observe/observation.hpp"
#include "dynamics/step/clumps/clump_loads.hpp"
#include "dynamics/step/contact_forces.hpp"
#include "geometry/mass.hpp"
#include "numeric/exact_sum.hpp"
#include "parallel/merge_blocks.hpp"
#include "rigid/ball_union.hpp"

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

using Presence = MeasuredRegion::Presence;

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

/// A clump moves where its center is, and its balls share its room by their own.
template <class PresenceOf>
void add_clump(Slot lead, const BallStore& balls, const Setup& setup, const PresenceOf& presence_of,
               Totals& totals) {
  const RigidBody& body = balls.body[lead];
  std::vector<Sphere> shape;
  double of_balls = 0;
  for (const Slot slot : balls.slots_with(lead)) {
    shape.push_back({balls.member[slot].offset, balls.sphere[slot].radius});
    of_balls += setup.flatness.room_of(shape.back().radius);
  }
  const double room = setup.flatness.is_flat() ? rigid::area_of_union(shape, setup.flatness) : body.volume;
  for (const Slot slot : balls.slots_with(lead))
    totals.add_room(room / of_balls * setup.flatness.room_of(balls.sphere[slot].radius),
                    presence_of(balls.sphere[slot]));
  Motion motion = balls.motion[lead];
  motion.velocity = body.velocity;
  totals.add_grain({body.center, motion, setup.options.fluid.density * body.volume,
                    0.5 * dot(motion.spin, body.angular_momentum)},
                   presence_of(Sphere{body.center, 0}), setup);
}

template <class PresenceAt>
Totals total_of_grains(const Snapshot& world, const ContactSet& contacts, const Patch& patch,
                       bool with_spread, const PresenceAt& presence_at) {
  const BallStore& balls = contacts.balls;
  Totals totals;
  for (Slot slot = patch.begin; slot < patch.end; ++slot) {
    if (balls.is_vacant(slot)) continue;
    if (with_spread) totals.spread.add_ball(balls.sphere[slot], contacts.cell);
    if (balls.is_lead(slot)) add_clump(slot, balls, world.setup, presence_at, totals);
    if (balls.clump_of(slot) != 0) continue;
    if (const Presence presence = presence_at(balls.sphere[slot]); presence.share + presence.centers > 0)
      totals.add_ball(balls.sphere[slot], balls.motion[slot], presence, world.setup);
  }
  return totals;
}

/// Each ball counts with its own side of each contact, from its center to the contact point.
Totals total_of_patch(const Snapshot& world, const ContactSet& contacts, std::size_t index,
                      const std::optional<MeasuredRegion>& region) {
  const BallStore& balls = contacts.balls;
  const Patch& patch = contacts.patches[index];
  const auto presence_at = [&](const Sphere& ball) {
    return region ? region->presence_of(ball) : Presence{1, 1};
  };
  const auto presence_of = [&](Slot slot) { return presence_at(balls.sphere[slot]); };
  Totals totals = total_of_grains(world, contacts, patch, !region, presence_at);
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

Measured measure(const Snapshot& world, const ContactSet& contacts, const std::optional<Box>& box) {
  std::optional<MeasuredRegion> region;
  if (box) region.emplace(*box, world.setup.options.domain, world.setup.cell, world.setup.flatness);
  const Totals totals = world.setup.ranks->merged(parallel::merge_blocks(
      contacts.patches.size(), 1, world.setup.team,
      [&](std::size_t index, std::size_t) { return total_of_patch(world, contacts, index, region); }));

  const double volume =
      region ? region->volume()
             : filled_volume(totals.spread, world.walls.all(), world.setup.cell, world.setup.flatness);
  const bool has_mean = !region && world.setup.collision_law != nullptr && world.state.averages &&
                        world.state.averages->steps() > 0;
  const std::array<double, 9> of_contacts =
      has_mean ? world.state.averages->mean_virial(*world.setup.ranks) : totals.of_contacts.values();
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
