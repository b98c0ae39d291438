#pragma once

#include <array>
#include <span>

#include "geometry/flatness.hpp"
#include "numeric/exact_sum.hpp"
#include "walls/moving_wall.hpp"

namespace carom::dynamics {

/// How the balls' volume is spread along the axes of the cell's upright frame.
struct SolidSpread {
  /// Of each ball's volume v: v, v^2 and v d^2, and along each axis v x and v x^2.
  ExactSum volume, volume_squared, diameter_squared;
  std::array<ExactSum, 3> first_moment, second_moment;
  Box centers{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};

  void add_ball(const Sphere& ball, const PeriodicCell& cell);
  void add(const SolidSpread& other);
};

/// The volume that the balls fill evenly: the periodic cell, a box or tube of walls, or a level bed or layer
/// in one of those. 0 for anything else, such as a heap, a funnel or a falling stream. In a flat scene, the
/// area.
double filled_volume(const SolidSpread& solid, std::span<const walls::MovingWall> walls,
                     const PeriodicCell& cell, Flatness flatness);

}  // namespace carom::dynamics
