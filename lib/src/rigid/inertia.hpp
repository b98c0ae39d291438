#pragma once

#include <array>
#include <span>
#include <utility>

#include "carom/pose.hpp"
#include "carom/shapes.hpp"

namespace carom::rigid {

/// Some of x, y and z.
using Axes = std::array<bool, 3>;
inline constexpr Axes kAllAxes{true, true, true};

/// An inertia tensor, by its principal axes.
struct Inertia {
  /// Turns x, y and z into them. Of unit length.
  Quaternion axes{};
  Vec3 moments{};

  /// These two are for a body that can turn only about the `free` axes.
  Vec3 momentum_of(Vec3 spin, Axes free) const;
  Vec3 spin_of(Vec3 momentum, Axes free) const;
};

struct MovingBall {
  Vec3 center;
  double radius, mass;
  Vec3 velocity, spin;
};
/// The velocity at the origin, and the spin, with which they would keep both their momenta if they were
/// joined.
std::pair<Vec3, Vec3> common_motion(std::span<const MovingBall> balls);

/// Of a thin shell of even density.
Vec3 center_of_shell(std::span<const Triangle> triangles);
Inertia inertia_of_shell(std::span<const Triangle> triangles, double mass, Vec3 pivot);

}  // namespace carom::rigid
