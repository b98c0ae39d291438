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

/// What half a kick adds to a ball's velocity and spin.
class HalfKicks {
 public:
  struct Change {
    Quad velocity, spin;
  };

  HWY_INLINE HalfKicks(const Integrator::Constants& constants, const BallStore& balls)
      : of_gravity_(Quad::of(constants.of_gravity)),
        half_step_(0.5 * constants.dt),
        spheres_(balls.sphere.data()),
        loads_(balls.load.data()),
        terms_(data_or_null(balls.load_terms)),
        forces_(data_or_null(balls.external_force)),
        torques_(data_or_null(balls.external_torque)) {}

  HWY_INLINE bool may_spin() const { return terms_ != nullptr || torques_ != nullptr; }

  HWY_INLINE Change of(std::size_t slot, double mass) const {
    static constexpr std::array<Load, 2> kNoLoad{};
    Change change{of_gravity_, Quad::of({})};
    const double inertia = moment_of_inertia(mass, spheres_[slot].radius);
    if (terms_ != nullptr) {
      assert(terms_[slot] != BallStore::kOutdated);
      const Load& load = *(terms_[slot] != 0 ? &loads_[slot] : kNoLoad.data());
      change.velocity = change.velocity + Quad::load(load.force) * per(mass);
      change.spin = Quad::load_three(load.torque) * per(inertia);
    }
    if (forces_ != nullptr && forces_[slot] != Vec3{})
      change.velocity = change.velocity + Quad::of(forces_[slot]) * per(mass);
    if (torques_ != nullptr && torques_[slot] != Vec3{})
      change.spin = change.spin + Quad::of(torques_[slot]) * per(inertia);
    return change;
  }

 private:
  template <class T>
  static const T* data_or_null(const parallel::Buffer<T>& column) {
    return column.empty() ? nullptr : column.data();
  }

  /// A point has no inertia, and no load to go with that.
  HWY_INLINE double per(double inertia) const {
    return HWY_LIKELY(inertia >= std::numeric_limits<double>::min()) ? half_step_ / inertia : 0;
  }

  Quad of_gravity_;
  double half_step_;
  const Sphere* spheres_;
  const Load* loads_;
  const std::uint32_t* terms_;
  const Vec3* forces_;
  const Vec3* torques_;
};

HWY_INLINE Quad kicked(const Quad& rate, const Quad& half_kick, int halves) {
  return halves == 0 ? rate : halves == 1 ? rate + half_kick : (rate + half_kick) + half_kick;
}

Integrator::Drift drift_patch(const Integrator::Constants& constants, Integrator::Kicks kicks,
                              const Patch& patch, const Vec3* anchors, BallStore& balls) {
  const double dt = constants.dt;
  const HalfKicks half_kicks(constants, balls);
  Quad farthest = Quad::of(constants.farthest);
  Sphere* const spheres = balls.sphere.data();
  Motion* const motions = balls.motion.data();
  Quad low = Quad::of({HUGE_VAL, HUGE_VAL, HUGE_VAL});
  Quad high = low * -1;
  double farthest_squared = 0;
  Trouble trouble;

  for (std::size_t slot = patch.begin, end = patch.end; slot < end; ++slot) {
    Motion& motion = motions[slot];
    Quad center = Quad::load(spheres[slot].center);
    if (HWY_LIKELY(motion.frozen == 0)) {
      auto [half_kick, half_turn] = half_kicks.of(slot, motion.mass);
      if (half_kicks.may_spin())
        kicked(Quad::load(motion.spin), half_turn, kicks.before + kicks.after).store(motion.spin);
      Quad velocity = kicked(Quad::load(motion.velocity), half_kick, kicks.before);
      if (Quad next = center + velocity * dt; HWY_LIKELY(next.is_within(farthest))) {
        (center = next).store(spheres[slot].center);
      } else {
        velocity = half_kick = Quad::of({});
        trouble.add({.runaway = balls.id[slot]});
      }
      kicked(velocity, half_kick, kicks.after).store(motion.velocity);
    }
    // Even a frozen ball may have been moved, by the host.
    Quad moved = center - Quad::load(anchors[slot]);
    low = low.least(moved);
    high = high.greatest(moved);
    farthest_squared = std::max(farthest_squared, (moved * moved).rough_sum());
  }
  return {{farthest_squared, low.xyz(), high.xyz()}, trouble};
}

void kick_patch(const Integrator::Constants& constants, const Patch& patch, const BallStore& balls,
                Motion* kicked) {
  const HalfKicks half_kicks(constants, balls);
  for (std::size_t slot = patch.begin, end = patch.end; slot < end; ++slot) {
    const Motion& motion = balls.motion[slot];
    if (HWY_UNLIKELY(motion.frozen != 0)) {
      kicked[slot] = motion;
      continue;
    }
    auto [half_kick, half_turn] = half_kicks.of(slot, motion.mass);
    Quad velocity = (Quad::load(motion.velocity) + half_kick).with_fourth_of(motion.velocity);
    Quad spin = (Quad::load(motion.spin) + half_turn).with_fourth_of(motion.spin);
    velocity.store_four(&kicked[slot].velocity.x);
    spin.store_four(&kicked[slot].spin.x);
  }
}

}  // namespace carom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::dynamics {

// Adding zero turns -0 into 0, so that a kick of nothing has one effect on the bits.
Integrator::Integrator(const Setup& setup, double dt)
    : constants_{dt, (0.5 * dt) * setup.options.gravity + Vec3{}, {}} {
  for (std::size_t axis = 0; axis < 3; ++axis)
    constants_.farthest[axis] = std::min(setup.cell.farthest(axis), kLargestLength);
}

Integrator::Drift Integrator::drift(Kicks kicks, const Patch& patch, const Vec3* anchors,
                                    BallStore& balls) const {
  return CAROM_KERNEL(drift_patch)(constants_, kicks, patch, anchors, balls);
}

void Integrator::kick(const Patch& patch, const BallStore& balls, Motion* kicked) const {
  CAROM_KERNEL(kick_patch)(constants_, patch, balls, kicked);
}

}  // namespace carom::dynamics
#endif
