#include "dynamics/step/integrator.hpp"

#include <algorithm>
#include <limits>

#include "geometry/limits.hpp"
#include "geometry/mass.hpp"
#include "simd/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/step/integrator.cpp"
#include <hwy/foreach_target.h>

#include "simd/quad-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::dynamics::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

/// What a sweep branches on.
struct Switches {
  Integrator::Kicks kicks;
  bool has_loads;
  /// External forces or torques, balls that may have no inertia, or a plane to stay in.
  bool has_extras;
  bool deforms = false;

  friend constexpr bool operator==(const Switches&, const Switches&) = default;
};

Switches switches_for(const Integrator::Constants& constants, Integrator::Kicks kicks,
                      const BallStore& balls) {
  const bool has_loads = !balls.load_terms.empty();
  return {kicks, has_loads,
          !balls.external_force.empty() || !balls.external_torque.empty() ||
              (has_loads && constants.may_have_points) || constants.flatness.is_flat(),
          constants.deformation.has_value()};
}

/// What half a kick adds to a ball's velocity and spin. The fourth lanes are 0, so that a whole row can be
/// added.
class HalfKicks {
 public:
  struct Change {
    Quad velocity, spin;
  };

  HWY_INLINE HalfKicks(const Integrator::Constants& constants, const BallStore& balls)
      : of_gravity_(Quad::of(constants.of_gravity)),
        along_(Quad::of(constants.flatness.in_plane({1, 1, 1}))),
        about_(Quad::of(constants.flatness.about_normal({1, 1, 1}))),
        half_step_(0.5 * constants.dt),
        spheres_(balls.sphere.data()),
        loads_(balls.load.data()),
        terms_(balls.load_terms.data()),
        forces_(balls.external_force.empty() ? nullptr : balls.external_force.data()),
        torques_(balls.external_torque.empty() ? nullptr : balls.external_torque.data()) {}

  HWY_INLINE bool is_loaded(Switches switches, std::size_t slot) const {
    return switches.has_loads && terms_[slot] != 0;
  }

  HWY_INLINE Change of(Switches switches, std::size_t slot, double mass) const {
    // A point has no inertia, and no load to go with that.
    const auto per = [&](double inertia) {
      return !switches.has_extras || inertia > 0
                 ? std::min(half_step_ / inertia, std::numeric_limits<double>::max())
                 : 0;
    };
    const auto per_moment = [&] { return per(moment_of_inertia(mass, spheres_[slot].radius)); };
    Change change{of_gravity_, Quad::of({})};
    if (is_loaded(switches, slot)) {
      assert(terms_[slot] != BallStore::kOutdated);
      change.velocity = change.velocity + Quad::load(loads_[slot].force) * per(mass);
      change.spin = Quad::load_three(loads_[slot].torque) * per_moment();
    }
    if (!switches.has_extras) return change;
    if (forces_ != nullptr) change.velocity = change.velocity + Quad::load(forces_[slot]) * per(mass);
    if (torques_ != nullptr && torques_[slot] != Vec3{})
      change.spin = change.spin + Quad::load(torques_[slot]) * per_moment();
    return {change.velocity * along_, change.spin * about_};
  }

 private:
  Quad of_gravity_, along_, about_;
  double half_step_;
  const Sphere* spheres_;
  const Load* loads_;
  const std::uint32_t* terms_;
  const Vec3* forces_;
  const Vec3* torques_;
};

/// A Gradient, for offsets from an origin.
class LinearField {
 public:
  HWY_INLINE LinearField(const Gradient& gradient, Vec3 origin)
      : x_(Quad::of(gradient.columns[0])),
        y_(Quad::of(gradient.columns[1])),
        z_(Quad::of(gradient.columns[2])),
        origin_(origin) {}

  HWY_INLINE Quad at(const Vec3& point) const {
    return (x_ * (point.x - origin_.x) + y_ * (point.y - origin_.y)) + z_ * (point.z - origin_.z);
  }

  HWY_INLINE Quad added_to(const Quad& value, bool applies, const Vec3& point) const {
    return applies ? value + at(point) : value;
  }

 private:
  Quad x_, y_, z_;
  Vec3 origin_;
};

HWY_INLINE Quad kicked(const Quad& rate, const Quad& half_kick, int halves) {
  return halves == 0 ? rate : halves == 1 ? rate + half_kick : (rate + half_kick) + half_kick;
}

HWY_INLINE void kick_spin(bool may_spin, const Quad& half_turn, int halves, Motion& motion) {
  if (may_spin) kicked(Quad::load_four(&motion.spin.x), half_turn, halves).store_four(&motion.spin.x);
}

HWY_INLINE Integrator::Drift drift_as(Switches switches, const Integrator::Constants& constants,
                                      RowRange slots, const Vec3* anchors, BallStore& balls) {
  const double dt = constants.dt;
  const auto [before, after] = switches.kicks;
  HalfKicks half_kicks(constants, balls);
  // Kicks of nothing have been given once already, and would change no bit. In a gas that saves most writes.
  const bool may_coast =
      before == 2 && !switches.has_extras && !switches.deforms && constants.of_gravity == Vec3{};
  const bool may_spin = switches.has_loads || !balls.external_torque.empty();
  Quad farthest = Quad::of(constants.farthest, kLargestLength);
  Sphere* const spheres = balls.sphere.data();
  Motion* const motions = balls.motion.data();
  Quad low = Quad::of({HUGE_VAL, HUGE_VAL, HUGE_VAL});
  Quad high = low * -1;
  double farthest_squared = 0;
  Quad slowest = low;
  Quad fastest = high;
  double top_square = 0;
  Trouble trouble;
  const Integrator::Deformation cell = constants.deformation.value_or(Integrator::Deformation{});
  const bool flow_changes = switches.deforms && cell.kick != Gradient{};
  const LinearField flow_kick(cell.kick, cell.origin);
  const LinearField flow(cell.flow, cell.origin);
  const LinearField strain(cell.strain, cell.origin);

  for (std::size_t slot = slots.begin, end = slots.end; slot < end; ++slot) {
    Motion& motion = motions[slot];
    Quad sphere = Quad::load_four(&spheres[slot].center.x);
    if (HWY_LIKELY(motion.frozen == 0)) {
      Quad velocity = Quad::load_four(&motion.velocity.x);
      if (!may_coast || half_kicks.is_loaded(switches, slot)) {
        const auto [half_kick, half_turn] = half_kicks.of(switches, slot, motion.mass);
        kick_spin(may_spin, half_turn, before + after, motion);
        velocity =
            flow_kick.added_to(kicked(velocity, half_kick, before), flow_changes, spheres[slot].center);
        kicked(velocity, half_kick, after).store_four(&motion.velocity.x);
      }
      velocity = velocity.without_fourth();
      if (Quad next = sphere + velocity * dt; HWY_LIKELY(next.is_within(farthest))) {
        (sphere = next).store_four(&spheres[slot].center.x);
      } else {
        motion.velocity = {};
        trouble.add({.runaway = balls.id[slot]});
      }
      if (switches.deforms) velocity = velocity - flow.at(spheres[slot].center);
      slowest = slowest.least(velocity);
      fastest = fastest.greatest(velocity);
      // Hard balls move far enough in a step for the corners of that box to matter.
      if (!switches.has_loads) top_square = std::max(top_square, (velocity * velocity).rough_sum());
    }
    // Even a frozen ball may have been moved, by the host.
    Quad moved = (sphere - Quad::load_four(&anchors[slot].x)).without_fourth();
    if (switches.deforms) moved = moved - strain.at(anchors[slot]);
    low = low.least(moved);
    high = high.greatest(moved);
    farthest_squared = std::max(farthest_squared, (moved * moved).rough_sum());
  }
  if (switches.has_loads && slowest.xyz().x <= fastest.xyz().x)
    top_square = (slowest * slowest).greatest(fastest * fastest).rough_sum();
  return {{farthest_squared, low.xyz(), high.xyz()}, {top_square, slowest.xyz(), fastest.xyz()}, trouble};
}

/// The commonest sweeps get a loop of their own, with fewer branches.
Integrator::Drift drift_slots(const Integrator::Constants& constants, Integrator::Kicks kicks, RowRange slots,
                              const Vec3* anchors, BallStore& balls) {
  constexpr Switches kBetweenSteps{{2, 0}, true, false};
  constexpr Switches kFirstStep{{1, 0}, true, false};
  constexpr Switches kHardBalls{{1, 1}, false, false};
  constexpr Switches kInFlow{{2, 0}, true, false, true};
  const Switches switches = switches_for(constants, kicks, balls);
  if (switches == kInFlow) return drift_as(kInFlow, constants, slots, anchors, balls);
  if (switches == kBetweenSteps) return drift_as(kBetweenSteps, constants, slots, anchors, balls);
  if (switches == kFirstStep) return drift_as(kFirstStep, constants, slots, anchors, balls);
  if (switches == kHardBalls) return drift_as(kHardBalls, constants, slots, anchors, balls);
  return drift_as(switches, constants, slots, anchors, balls);
}

void kick_patch(const Integrator::Constants& constants, const Patch& patch, const BallStore& balls,
                Motion* kicked) {
  const Switches switches = switches_for(constants, {}, balls);
  HalfKicks half_kicks(constants, balls);
  const Motion* const motions = balls.motion.data();
  for (std::size_t slot = patch.begin, end = patch.end; slot < end; ++slot) {
    const Motion& motion = motions[slot];
    if (HWY_UNLIKELY(motion.frozen != 0)) {
      kicked[slot] = motion;
      continue;
    }
    auto [half_kick, half_turn] = half_kicks.of(switches, slot, motion.mass);
    (Quad::load_four(&motion.velocity.x) + half_kick).store_four(&kicked[slot].velocity.x);
    (Quad::load_four(&motion.spin.x) + half_turn).store_four(&kicked[slot].spin.x);
  }
}

}  // namespace carom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::dynamics {

// Adding zero turns -0 into 0, so that a kick of nothing has one effect on the bits.
Integrator::Integrator(const Setup& setup, double dt)
    : constants_{dt,
                 (0.5 * dt) * setup.options.gravity + Vec3{},
                 {},
                 setup.collision_law != nullptr,
                 setup.flatness} {
  for (std::size_t axis = 0; axis < 3; ++axis)
    constants_.farthest[axis] = std::min(setup.cell.farthest(axis), kLargestLength);
}

Integrator::Drift Integrator::drift(Kicks kicks, RowRange slots, const Vec3* anchors,
                                    BallStore& balls) const {
  return CAROM_KERNEL(drift_slots)(constants_, kicks, slots, anchors, balls);
}

void Integrator::kick(const Patch& patch, const BallStore& balls, Motion* kicked) const {
  CAROM_KERNEL(kick_patch)(constants_, patch, balls, kicked);
}

}  // namespace carom::dynamics
#endif
