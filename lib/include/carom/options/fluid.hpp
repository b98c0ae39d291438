#pragma once

#include "carom/vec3.hpp"

namespace carom {

/// A fluid that fills all space and flows evenly. The balls do not disturb it.
struct Fluid {
  /// Gives buoyancy, and the drag of fast balls.
  double density = 0;
  /// Dynamic viscosity. It gives drag, and slows spin.
  double viscosity = 0;
  Vec3 velocity{};
};

/// Losses that are no physics, for bringing a sample to rest.
struct Damping {
  /// The share of its velocity and spin that a ball loses in unit time.
  double viscous = 0;
  /// A force against a ball's motion, as a share of the net force on it; and the same for torque. Below 1.
  double local = 0;
};

}  // namespace carom
