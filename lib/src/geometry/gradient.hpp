#pragma once

#include <algorithm>
#include <array>

#include "geometry/vec3_math.hpp"

namespace carom {

/// A linear map of offsets, such as a flow's velocity gradient or a strain.
struct Gradient {
  /// What it gives for x, y and z.
  std::array<Vec3, 3> columns{};

  constexpr Vec3 operator()(Vec3 v) const { return (v.x * columns[0] + v.y * columns[1]) + v.z * columns[2]; }
  constexpr Gradient operator()(const Gradient& first) const {
    return {{(*this)(first.columns[0]), (*this)(first.columns[1]), (*this)(first.columns[2])}};
  }
  friend constexpr Gradient operator+(const Gradient& a, const Gradient& b) {
    return {{a.columns[0] + b.columns[0], a.columns[1] + b.columns[1], a.columns[2] + b.columns[2]}};
  }
  friend constexpr Gradient operator*(double s, const Gradient& a) {
    return {{s * a.columns[0], s * a.columns[1], s * a.columns[2]}};
  }
  friend constexpr bool operator==(const Gradient&, const Gradient&) = default;

  /// It lengthens no vector by more than this factor.
  double size() const {
    return std::sqrt(dot(columns[0], columns[0]) + dot(columns[1], columns[1]) + dot(columns[2], columns[2]));
  }

  /// As a strain, it takes at most this share from any length. This is Gershgorin's bound on its symmetric
  /// part.
  double most_shortening() const {
    double most = 0;
    for (std::size_t k = 0; k < 3; ++k) {
      const auto across = [&](std::size_t other) {
        return 0.5 * std::abs(columns[k][other] + columns[other][k]);
      };
      most = std::max(most, across((k + 1) % 3) + across((k + 2) % 3) - columns[k][k]);
    }
    return most;
  }
};

}  // namespace carom
