#pragma once

#include <cstddef>

#include "flow.hpp"

namespace carom::benchmarks {

/// A periodic cube of Hertz grains.
struct Bed {
  std::size_t balls;
  double solid_fraction;
  /// The deviation of each component of the velocity.
  double speed;
  /// Whether radii run from 0.5 to 5, with equal volume in each octave. Otherwise from 0.45 to 0.55, evenly.
  bool is_graded = false;
};

/// Grains at random places, pushed apart without friction until they rest, and then given their speed.
Flow relaxed(const Bed& bed);

}  // namespace carom::benchmarks
