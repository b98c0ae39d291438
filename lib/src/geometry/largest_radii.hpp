#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace carom {

/// The few largest of many radii, largest first. A missing ball counts as 0.
template <std::size_t kCount = 2>
struct LargestRadii {
  std::array<double, kCount> radii{};

  void add(double radius) {
    if (!(radius > radii.back())) return;
    for (double& kept : radii) {
      if (radius > kept) std::swap(radius, kept);
    }
  }
  void add(const LargestRadii& other) {
    for (const double radius : other.radii) add(radius);
  }
};

}  // namespace carom
