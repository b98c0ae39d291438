#pragma once

#include <algorithm>
#include <limits>
#include <numbers>

namespace carom {

/// The mass of a solid ball. Where that overflows, the largest double.
inline double ball_mass(double radius, double density = 1) {
  constexpr double kUnitVolume = 4 * std::numbers::pi / 3;
  return std::min(density * (kUnitVolume * (radius * radius * radius)), std::numeric_limits<double>::max());
}

/// Of a solid sphere.
constexpr double moment_of_inertia(double mass, double radius) { return 0.4 * mass * radius * radius; }

}  // namespace carom
