#pragma once

#include <algorithm>

#include "carom/shapes.hpp"

namespace carom {

/// How much of a ball's volume lies in a box, from 0 to 1. The ball has a radius.
double share_in_box(const Sphere& ball, const Box& box);

/// The share of the unit ball that is below a plane at `height` above its center.
inline double share_below(double height) {
  const double cut = std::clamp(height, -1.0, 1.0);
  return 0.5 + 0.25 * cut * (3 - cut * cut);
}

}  // namespace carom
