#pragma once

#include <optional>

#include "carom/vec3.hpp"

namespace carom {

/// Under `xy`, the flow's velocity along x grows with y.
struct ShearRate {
  double xy = 0;
  double xz = 0;
  double yz = 0;
};

/// How a periodic cell deforms about its origin. The images of a ball move with the flow.
struct CellMotion {
  /// A period grows by this share of itself in unit time.
  Vec3 strain_rate{};
  /// It can go on for ever, as with Lees and Edwards's boundaries.
  ShearRate shear_rate{};
  /// On each axis where it is not 0, the cell grows and shrinks to hold this normal stress.
  Vec3 pressure{};
  /// For that. By default, the rate that gives an inertial number of 0.01, or the fastest given rate if that
  /// is more.
  std::optional<double> max_strain_rate{};
};

}  // namespace carom
