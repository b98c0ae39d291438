#pragma once

#include <cstdint>

#include "dynamics/ball_store.hpp"
#include "dynamics/exact_sum.hpp"
#include "geometry/vec3_math.hpp"

// Sums over all balls. None depends on the order of the slots or on the threads.

namespace carom::dynamics {

inline double kinetic_energy(const Motion& motion) {
  return 0.5 * motion.mass * dot(motion.velocity, motion.velocity);
}

/// A solid sphere's moment of inertia is 2/5 m r^2.
inline double rotational_energy(const Motion& motion, double radius) {
  const Vec3 rim_velocity = radius * motion.spin;
  return 0.2 * motion.mass * dot(rim_velocity, rim_velocity);
}

std::uint64_t digest(const BallStore& balls, const parallel::Team& team);
/// The same, for balls with every column filled.
std::uint64_t digest(const Balls& balls);
ExactSum kinetic_energy(const BallStore& balls, const parallel::Team& team);
ExactSum rotational_energy(const BallStore& balls, const parallel::Team& team);

}  // namespace carom::dynamics
