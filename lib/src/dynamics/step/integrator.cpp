#include "dynamics/step/integrator.hpp"

#include <algorithm>

#include "carom/error.hpp"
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

HWY_INLINE Quad kicked(const Quad& rate, const Quad& half_kick, int halves) {
  return halves == 0 ? rate : halves == 1 ? rate + half_kick : (rate + half_kick) + half_kick;
}

Travel advance_patch(const Integrator::Constants& constants, Pass pass, const Patch& patch,
                     const laws::Load* loads, BallStore& balls, const Vec3* anchors,
                     parallel::Lowest<Id>& runaway) {
  const double dt = constants.dt;
  const Quad of_gravity = Quad::of(constants.half_kick);
  const Quad farthest = Quad::of(constants.farthest);
  const Vec3* external = balls.external_force.empty() ? nullptr : balls.external_force.data();
  Sphere* spheres = balls.sphere.data();
  Motion* motions = balls.motion.data();
  Quad low = Quad::of({HUGE_VAL, HUGE_VAL, HUGE_VAL});
  Quad high = low * -1;
  double farthest_squared = 0;

  for (std::size_t slot = patch.begin, first = slot, end = patch.end; slot < end; ++slot) {
    Motion& motion = motions[slot];
    if (motion.frozen != 0) [[unlikely]] {
      low = low.least(Quad::of({}));
      high = high.greatest(Quad::of({}));
      continue;
    }
    Quad half_kick = of_gravity;
    if (loads != nullptr) {
      const laws::Load& load = loads[slot - first];
      half_kick = half_kick + Quad::load_four(&load.force.x) * (0.5 * dt / motion.mass);
      const Quad spun =
          Quad::load_four(&load.torque.x) * (0.5 * dt / moment_of_inertia(motion.mass, spheres[slot].radius));
      kicked(Quad::load(motion.spin), spun, pass.opening_kicks).store(motion.spin);
    }
    if (external != nullptr && external[slot] != Vec3{})
      half_kick = half_kick + Quad::of(external[slot]) * (0.5 * dt / motion.mass);

    Quad velocity = kicked(Quad::load(motion.velocity), half_kick, pass.opening_kicks);
    if (pass.drifts) {
      Quad center = Quad::load(spheres[slot].center) + velocity * dt;
      if (HWY_UNLIKELY(!center.is_within(farthest))) {
        center = Quad::load(spheres[slot].center);
        velocity = half_kick = Quad::of({});
        runaway.offer(balls.id[slot]);
      }
      center.store(spheres[slot].center);
      const Quad moved = center - Quad::load(anchors[slot]);
      low = low.least(moved);
      high = high.greatest(moved);
      farthest_squared = std::max(farthest_squared, (moved * moved).rough_sum());
    }
    kicked(velocity, half_kick, pass.closing_kicks).store(motion.velocity);
  }
  return {farthest_squared, low.xyz(), high.xyz()};
}

}  // namespace carom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::dynamics {

// Adding zero turns -0 into 0, so that a kick of nothing has one effect on the bits.
Integrator::Integrator(const WorldOptions& options, const PeriodicCell& cell)
    : constants_{options.dt, (0.5 * options.dt) * options.gravity + Vec3{}, {}} {
  if (options.dt == 0 || !is_length(options.dt)) {
    throw Error("dt is " + to_text(options.dt) + "; it must be positive and at most 1e150");
  }
  check_vector("gravity", options.gravity);
  for (std::size_t axis = 0; axis < 3; ++axis)
    constants_.farthest[axis] = std::min(cell.farthest(axis), kLargestLength);
}

Travel Integrator::advance(Pass pass, const Patch& patch, const laws::Load* loads, BallStore& balls,
                           const Vec3* anchors) {
  return CAROM_KERNEL(advance_patch)(constants_, pass, patch, loads, balls, anchors, runaway_);
}

}  // namespace carom::dynamics
#endif
