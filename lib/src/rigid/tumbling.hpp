#pragma once

#include "geometry/frame.hpp"
#include "rigid/inertia.hpp"

namespace carom::rigid {

/// What follows from a body's inertia and its angular momentum.
struct Attitude {
  /// Of the principal axes, with no origin.
  Frame frame;
  Vec3 spin;
};
Attitude attitude_of(const Inertia& inertia, Vec3 momentum);

/// A body may turn by this many radians in one call.
inline constexpr double kMostTumble = 128;

/// Turns a body on which no torque acts. The implicit midpoint rule on Euler's equations keeps its energy,
/// and a Cayley rotation keeps its angular momentum, however long the step is. False, and no turn, past
/// kMostTumble.
bool tumble(Vec3 momentum, double dt, Inertia& inertia);

}  // namespace carom::rigid
