#include "dynamics/integrator.hpp"

#include <algorithm>
#include <cmath>

#include "carom/error.hpp"
#include "geometry/limits.hpp"
#include "geometry/vec3_math.hpp"

namespace carom::dynamics {

Integrator::Integrator(const WorldOptions& options, const Lattice& lattice)
    : dt_(options.dt), half_kick_((0.5 * options.dt) * options.gravity + Vec3{}) {
  if (dt_ == 0 || !is_length(dt_)) {
    throw Error("dt is " + to_text(dt_) + "; it must be positive and at most 1e150");
  }
  check_vector("gravity", options.gravity);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double periods = Lattice::kFarthestPeriods * lattice.edge(axis)[axis];
    farthest_[axis] = lattice.repeats(axis) ? std::min(periods, kLargestLength) : kLargestLength;
  }
}

void Integrator::kick(BallStore& balls, const Load* loads, int halves, std::size_t begin,
                      std::size_t end) const {
  const Vec3 half_kick = half_kick_;
  const Vec3* external = balls.external_force.empty() ? nullptr : balls.external_force.data();
  Motion* motions = balls.motion.data();
  for (std::size_t slot = begin; slot < end; ++slot) {
    Motion& motion = motions[slot];
    if (motion.frozen != 0) continue;
    Vec3 faster = half_kick;
    if (loads != nullptr) {
      faster += loads[slot].half_step_per_mass * loads[slot].force;
      const Vec3 spun = loads[slot].half_step_per_inertia * loads[slot].torque;
      motion.spin = halves == 2 ? (motion.spin + spun) + spun : motion.spin + spun;
    }
    if (external != nullptr && external[slot] != Vec3{}) faster += (0.5 * dt_ / motion.mass) * external[slot];
    motion.velocity = halves == 2 ? (motion.velocity + faster) + faster : motion.velocity + faster;
  }
}

void Integrator::drift(BallStore& balls, std::size_t begin, std::size_t end) {
  const double dt = dt_;
  const Vec3 farthest = farthest_;
  Sphere* spheres = balls.sphere.data();
  Motion* motions = balls.motion.data();
  for (std::size_t slot = begin; slot < end; ++slot) {
    if (motions[slot].frozen != 0) continue;
    const Vec3 center = spheres[slot].center + dt * motions[slot].velocity;
    if (std::abs(center.x) <= farthest.x && std::abs(center.y) <= farthest.y &&
        std::abs(center.z) <= farthest.z) [[likely]] {
      spheres[slot].center = center;
    } else {
      motions[slot].velocity = {};
      runaway_.offer(balls.id[slot]);
    }
  }
}

}  // namespace carom::dynamics
