#pragma once

#include <algorithm>

#include "experiments/bed.hpp"
#include "scatter.hpp"

namespace carom::test {

inline std::optional<double> value_in(const std::vector<ProbeValue>& values, const std::string& name) {
  return values.at(std::ranges::find(values, name, &ProbeValue::name) - values.begin()).value;
}

/// Not a number if there is none.
inline double reading(const World& world, const Probe& probe, const std::string& name) {
  return value_in(world.probe(probe), name).value_or(NAN);
}

/// Centers from 0.5 on, one apart, of balls that overlap a little. `is_there(center)` chooses among them.
template <class IsThere>
Balls cubic_packing(std::array<int, 3> counts, const IsThere& is_there) {
  Scatter packing(0);
  for (int k = 0; k < counts[0] * counts[1] * counts[2]; ++k) {
    const auto [rest, x] = std::div(k, counts[0]);
    const auto [z, y] = std::div(rest, counts[1]);
    if (const Vec3 center{x + 0.5, y + 0.5, z + 0.5}; is_there(center)) packing.add(center, 0.505);
  }
  return packing.balls;
}

inline Balls cubic_packing(std::array<int, 3> counts) {
  return cubic_packing(counts, [](Vec3) { return true; });
}

}  // namespace carom::test
