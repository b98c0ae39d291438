#pragma once

#include <algorithm>
#include <vector>

#include "dynamics/probing/grain_statistics.hpp"
#include "parallel/collect.hpp"

namespace carom::dynamics {

/// Ascending by their member `key`, and those with the same joined by their member `add`.
template <class Bin>
void join_equal_keys(std::vector<Bin>& bins) {
  std::ranges::sort(bins, {}, &Bin::key);
  std::size_t kept = 0;
  for (const Bin& bin : bins) {
    kept > 0 && bins[kept - 1].key == bin.key ? bins[kept - 1].add(bin) : void(bins[kept++] = bin);
  }
  bins.resize(kept);
}

/// The same for all that `visit(patch, bins)` appends in any process. Empty space costs nothing.
template <class Bin, class Visit>
std::vector<Bin> sparse_bins(const SelectedBalls& selected, const Visit& visit) {
  std::vector<Bin> bins = selected.setup.ranks->gathered(
      parallel::collect<Bin>(selected.contacts.patches.size(), 1, selected.setup.team,
                             [&](std::size_t index, std::vector<Bin>& own) {
                               visit(selected.contacts.patches[index], own);
                               join_equal_keys(own);
                             }));
  join_equal_keys(bins);
  return bins;
}

}  // namespace carom::dynamics
