#include <algorithm>
#include <array>

#include "dynamics/exact_sum.hpp"
#include "dynamics/observation.hpp"
#include "geometry/limits.hpp"
#include "geometry/mass.hpp"
#include "geometry/shape_math.hpp"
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

struct Totals {
  enum Scalar : std::uint8_t {
    kBalls,
    kFreeBalls,
    kPartners,
    kMass,
    kVolume,
    kKinetic,
    kRotational,
    kGravitational,
    kElastic,
    kScalars
  };

  std::array<ExactSum, kScalars> scalars;
  std::array<ExactSum, 3> momentum;
  /// Of mass times velocity times velocity, and of lever times force.
  std::array<ExactSum, 9> virial;
  Box bounds{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};

  void add_virial(Vec3 left, Vec3 right) {
    for (std::size_t k = 0; k < virial.size(); ++k) virial[k].add(left[k / 3] * right[k % 3]);
  }

  void add_ball(const Sphere& ball, const Motion& motion, Vec3 gravity) {
    scalars[kBalls].add(1);
    scalars[kVolume].add(ball_mass(ball.radius));
    bounds = joined(bounds, grown({ball.center, ball.center}, ball.radius));
    if (motion.frozen != 0) return;
    scalars[kFreeBalls].add(1);
    scalars[kMass].add(motion.mass);
    scalars[kKinetic].add(kinetic_energy(motion));
    scalars[kRotational].add(rotational_energy(motion, ball.radius));
    scalars[kGravitational].add(-motion.mass * dot(gravity, ball.center));
    for (std::size_t axis = 0; axis < 3; ++axis) momentum[axis].add(motion.mass * motion.velocity[axis]);
    add_virial(motion.mass * motion.velocity, motion.velocity);
  }

  void add(const Totals& other) {
    for (std::size_t k = 0; k < scalars.size(); ++k) scalars[k].add(other.scalars[k]);
    for (std::size_t k = 0; k < momentum.size(); ++k) momentum[k].add(other.momentum[k]);
    for (std::size_t k = 0; k < virial.size(); ++k) virial[k].add(other.virial[k]);
    bounds = joined(bounds, other.bounds);
  }
};

/// Each ball in the region counts with its own side of each contact, from its center to the contact point.
Totals total_of_patch(Engine& engine, const Touching& touching, std::size_t index,
                      const std::optional<Box>& region) {
  const BallStore& balls = touching.balls;
  const Patch& patch = touching.patches[index];
  const auto counts = [&](Slot slot) {
    const Vec3 center = touching.lattice.inside_cell(balls.sphere[slot].center);
    const auto within = [&](std::size_t axis) {
      return region->min[axis] <= center[axis] && center[axis] < region->max[axis];
    };
    return !region || (within(0) && within(1) && within(2));
  };
  Totals totals;
  for (Slot slot = patch.begin; slot < patch.end; ++slot) {
    if (!balls.is_vacant(slot) && counts(slot))
      totals.add_ball(balls.sphere[slot], balls.motion[slot], engine.options.gravity);
  }
  patch.for_each_owned([&](std::size_t contact) {
    const auto [normal, depth] = touching.overlap_of(patch, contact);
    const ContactState state = engine.state_of(index, contact);
    const double energy = engine.law().elastic_energy(touching, patch, contact, state);
    const bool wall = patch.is_wall(contact);
    const auto add_side = [&, toward_b = normal, overlap = depth](Slot slot) {
      if (!counts(slot)) return;
      totals.add_virial(-(balls.sphere[slot].radius - (wall ? 1 : 0.5) * overlap) * toward_b, state.force);
      totals.scalars[Totals::kElastic].add(wall ? energy : 0.5 * energy);
      if (!wall && balls.motion[slot].frozen == 0) totals.scalars[Totals::kPartners].add(1);
    };
    add_side(wall ? patch.wall_contact(contact).slot : patch.pair(contact).i);
    if (!wall) add_side(patch.pair(contact).j);
  });
  return totals;
}

double volume_of(const Box& bounds, const Lattice& lattice) {
  double volume = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    volume *=
        lattice.repeats(axis) ? lattice.edge(axis)[axis] : std::max(bounds.max[axis] - bounds.min[axis], 0.0);
  }
  return volume;
}

double share(double part, double whole) { return whole > 0 && std::isfinite(whole) ? part / whole : 0; }

}  // namespace

Measures measure(Engine& engine, const std::optional<Box>& region) {
  if (region) check_box(0, *region);
  const Touching touching = engine.touching();
  const Totals totals = engine.partners->merged(parallel::merge_blocks(
      touching.patches.size(), 1, engine.team,
      [&](std::size_t index, std::size_t) { return total_of_patch(engine, touching, index, region); }));
  const auto total = [&](Totals::Scalar scalar) { return totals.scalars[scalar].value(); };
  Measures measures{
      .balls = static_cast<std::uint64_t>(total(Totals::kBalls)),
      .kinetic_energy = total(Totals::kKinetic),
      .rotational_energy = total(Totals::kRotational),
      .gravitational_energy = total(Totals::kGravitational),
      .elastic_energy = total(Totals::kElastic),
      .momentum = {totals.momentum[0].value(), totals.momentum[1].value(), totals.momentum[2].value()},
      .coordination_number = share(total(Totals::kPartners), total(Totals::kFreeBalls)),
      .volume = region ? volume_of(*region, Lattice()) : volume_of(totals.bounds, touching.lattice)};
  measures.packing_fraction = share(total(Totals::kVolume), measures.volume);
  for (std::size_t k = 0; k < totals.virial.size(); ++k) {
    const double of_mean_flow =
        measures.momentum[k / 3] * share(measures.momentum[k % 3], total(Totals::kMass));
    measures.stress[k / 3][k % 3] = share(totals.virial[k].value() - of_mean_flow, measures.volume);
  }
  return measures;
}

}  // namespace carom::dynamics
