#pragma once

#include <algorithm>
#include <vector>

#include "options/declared.hpp"

// Which sums go on when the probes and fields of a world change.
namespace carom::dynamics {

inline bool goes_on_as(const Probe& before, const Probe& next) {
  return options::same(before.plane, next.plane) && options::same(before.region, next.region) &&
         before.types == next.types;
}

inline bool goes_on_as(const Field& before, Field next) {
  std::tie(next.name, next.stop) = std::tie(before.name, before.stop);
  return options::same(before, next);
}

/// For each of `next`: the sums of the one among `before` that it goes on from, or new ones.
template <class Measurement, class Sums>
std::vector<Sums> carried(const std::vector<Sums>& sums, const std::vector<Measurement>& before,
                          const std::vector<Measurement>& next) {
  std::vector<Sums> kept(next.size());
  std::vector<bool> is_taken(std::min(sums.size(), before.size()));
  for (std::size_t k = 0; k < next.size(); ++k) {
    for (std::size_t tried = 0; tried < is_taken.size(); ++tried) {
      const std::size_t old = (k + tried) % is_taken.size();
      if (is_taken[old] || !goes_on_as(before[old], next[k])) continue;
      kept[k] = sums[old];
      is_taken[old] = true;
      break;
    }
  }
  return kept;
}

}  // namespace carom::dynamics
