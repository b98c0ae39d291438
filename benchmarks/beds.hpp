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

inline constexpr Bed kDenseBed{100'000, 0.655, 0.05};
inline constexpr Bed kSmallBed{2'000, 0.655, 0.05};
inline constexpr Bed kGradedBed{100'000, 0.78, 0.5, true};
inline constexpr Bed kGas{200'000, 0.1, 20};

/// Grains at random places, pushed apart without friction until they rest, and then given their speed.
Flow relaxed(const Bed& bed);

/// The dense bed as a powder: JKR, with sliding, rolling and twisting friction.
Flow powder();

/// 30,000 clumps of three balls that touch in a triangle, pressed to a solid fraction of 0.58.
Flow clump_bed();

}  // namespace carom::benchmarks
