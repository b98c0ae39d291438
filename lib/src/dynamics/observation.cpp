#include "dynamics/observation.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "dynamics/exact_sum.hpp"
#include "dynamics/measures.hpp"
#include "geometry/contact_point.hpp"
#include "geometry/limits.hpp"
#include "geometry/mass.hpp"
#include "parallel/merge_blocks.hpp"

namespace carom::dynamics {
namespace {

LiveContact describe(Engine& engine, const Touching& touching, std::size_t index, std::size_t contact) {
  const Patch& patch = touching.patches[index];
  const ContactState state = engine.state_of(index, contact);
  const auto [normal, depth] = touching.overlap_of(patch, contact);
  if (patch.is_wall(contact)) {
    const Sphere& ball = touching.balls.sphere[patch.wall_contact(contact).slot];
    return {state.key, normal, depth, ball.center + (ball.radius - 0.5 * depth) * normal, state.force};
  }
  const Sphere& a = touching.balls.sphere[patch.pair(contact).i];
  const Sphere& b = touching.balls.sphere[patch.pair(contact).j];
  const Vec3 offset = touching.lattice.shortest(b.center - a.center).offset;
  return {state.key, normal, depth, contact_point(a, {a.center + offset, b.radius}, separation(offset, true)),
          state.force};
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

  void enclose(const Box& box) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      bounds.min[axis] = std::min(bounds.min[axis], box.min[axis]);
      bounds.max[axis] = std::max(bounds.max[axis], box.max[axis]);
    }
  }

  void add_ball(const Sphere& ball, const Motion& motion, Vec3 gravity) {
    scalars[kBalls].add(1);
    scalars[kVolume].add(ball_mass(ball.radius));
    const Vec3 reach{ball.radius, ball.radius, ball.radius};
    enclose({ball.center - reach, ball.center + reach});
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
    enclose(other.bounds);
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

/// For each wall: its force, and then its torque.
struct WallSums {
  std::map<std::uint32_t, std::array<ExactSum, 6>> of_wall;

  void add(const WallSums& other) {
    for (const auto& [wall, sums] : other.of_wall) {
      for (std::size_t k = 0; k < sums.size(); ++k) of_wall[wall][k].add(sums[k]);
    }
  }
};

/// A wall gets the opposite of all that its contacts give to the balls.
WallSums wall_sums_of_patch(Engine& engine, const Touching& touching, std::size_t index) {
  WallSums sums;
  const Patch& patch = touching.patches[index];
  for (std::size_t contact = patch.live.size(); contact < patch.contact_count(); ++contact) {
    const WallContact& place = patch.wall_contact(contact);
    const ContactState state = engine.state_of(index, contact);
    const Vec3 lever = place.center - engine.walls.all()[place.wall].pivot();
    const Vec3 torque = cross(lever, state.force) + state.torque_a;
    std::array<ExactSum, 6>& sum = sums.of_wall[place.wall];
    for (std::size_t axis = 0; axis < 3; ++axis) {
      sum[axis].add(-state.force[axis]);
      sum[3 + axis].add(-torque[axis]);
    }
  }
  return sums;
}

}  // namespace

std::vector<LiveContact> live_contacts(Engine& engine) {
  const Touching touching = engine.touching();
  std::vector<LiveContact> contacts;
  touching.list_owned(
      engine.team, [&](std::size_t count) { contacts.resize(count); },
      [&](std::size_t k, std::size_t index, std::size_t contact) {
        contacts[k] = describe(engine, touching, index, contact);
      });
  std::ranges::sort(contacts, {}, &LiveContact::key);
  return contacts;
}

std::vector<WallLoad> wall_loads(Engine& engine) {
  const Touching touching = engine.touching();
  const WallSums sums = parallel::merge_blocks(
      touching.patches.size(), 1, engine.team,
      [&](std::size_t index, std::size_t) { return wall_sums_of_patch(engine, touching, index); });
  struct Entry {
    std::uint32_t wall;
    std::array<ExactSum, 6> sums;
  };
  std::vector<Entry> own;
  own.reserve(sums.of_wall.size());
  for (const auto& [wall, sum] : sums.of_wall) own.push_back({wall, sum});
  WallSums whole;
  for (const auto& [wall, sum] : engine.partners->gathered(std::move(own))) whole.add({{{wall, sum}}});
  std::vector<WallLoad> loads(engine.walls.all().size());
  for (const auto& [wall, sum] : whole.of_wall)
    loads[wall] = {{sum[0].value(), sum[1].value(), sum[2].value()},
                   {sum[3].value(), sum[4].value(), sum[5].value()}};
  return loads;
}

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
