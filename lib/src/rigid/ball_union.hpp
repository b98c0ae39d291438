#pragma once

#include "geometry/flatness.hpp"
#include "rigid/inertia.hpp"

namespace carom::rigid {

/// Any more, and the overlaps of a crowded clump would take long.
inline constexpr std::size_t kMostBalls = 1 << 14;

struct Solid {
  double volume = 0;
  double mass = 0;
  Vec3 center{};
  /// About the center. In a flat scene, it is that about the normal on every axis.
  Inertia inertia{};
};

/// Of the space that some balls cover. Each has its mass as a whole ball, and keeps the part of it that is on
/// its side of the plane in which it meets each other one. Exact unless three balls share a point, and then
/// within about 1e-3.
Solid union_of(std::span<const Sphere> balls, std::span<const double> masses, Flatness flatness);

/// The same for the area that they cover in a flat scene, within about 1e-3.
double area_of_union(std::span<const Sphere> balls, Flatness flatness);

}  // namespace carom::rigid
