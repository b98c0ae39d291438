#pragma once

#include <algorithm>
#include <vector>

#include "options/declared.hpp"
#include "options/matches.hpp"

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

/// Two may measure alike and have begun at different times, so a name counts first.
template <class Measurement>
options::Matches match_measurements(const std::vector<Measurement>& before,
                                    const std::vector<Measurement>& next) {
  const auto goes_on = [&](std::size_t k, std::size_t old) { return goes_on_as(before[old], next[k]); };
  return options::matches(
      next.size(), before.size(),
      [&](std::size_t k, std::size_t old) { return options::same(before[old], next[k]); },
      [&](std::size_t k, std::size_t old) {
        return !next[k].name.empty() && before[old].name == next[k].name && goes_on(k, old);
      },
      [&](std::size_t k, std::size_t old) {
        return goes_on(k, old) && (before[old].name.empty() ||
                                   std::ranges::count(next, before[old].name, &Measurement::name) == 0);
      });
}

/// Those without a match start afresh.
template <class Sums>
std::vector<Sums> carried(const std::vector<Sums>& sums, const options::Matches& matches) {
  std::vector<Sums> kept(matches.size());
  for (std::size_t k = 0; k < kept.size(); ++k) {
    if (matches[k].value_or(sums.size()) < sums.size()) kept[k] = sums[*matches[k]];
  }
  return kept;
}

}  // namespace carom::dynamics
