#pragma once

#include <cmath>
#include <cstdint>

#include "carom/vec3.hpp"
#include "numeric/mix.hpp"
#include "numeric/portable_math.hpp"

namespace carom {

/// A stream of random numbers that depends only on a seed and an id, and is the same on every machine. It
/// costs almost nothing to start, so each ball has its own and threads share no state.
///
/// Draw once in each statement, or inside braces: C++ leaves the order of operands and arguments open.
class Random {
 public:
  constexpr Random(std::uint64_t seed, std::uint64_t id) : counter_(mix(mix(seed) ^ id)) {}

  constexpr std::uint64_t bits() { return mix(counter_++); }

  /// In [0, 1).
  constexpr double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  constexpr double uniform(double low, double high) { return low + (high - low) * uniform(); }

  /// With mean 0 and variance 1, by Marsaglia's polar method.
  double normal() {
    while (true) {
      const double u = uniform(-1, 1);
      const double v = uniform(-1, 1);
      const double square = u * u + v * v;
      if (square > 0 && square < 1) return u * std::sqrt(-2 * portable::log(square) / square);
    }
  }

  constexpr Vec3 in_unit_cube() { return {uniform(), uniform(), uniform()}; }
  Vec3 normal_vector() { return {normal(), normal(), normal()}; }

 private:
  std::uint64_t counter_;
};

}  // namespace carom
