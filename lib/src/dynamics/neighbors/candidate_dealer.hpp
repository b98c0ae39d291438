#pragma once

#include <span>
#include <vector>

#include "dynamics/neighbors/patch_set.hpp"
#include "parallel/buckets.hpp"
#include "parallel/key_sort.hpp"
#include "parallel/prefetch.hpp"

namespace carom::dynamics {

/// Gives each patch its candidates, in order.
class CandidateDealer {
 public:
  /// Takes pairs of slots as a Detector lists them. Those that ignore each other are left out.
  void deal(std::span<const Pair> pairs, const BallStore& balls, PatchSet& patches,
            const parallel::Team& team);

 private:
  struct alignas(parallel::kCacheLine) Worker {
    /// For each patch: the pairs that have only their second slot in it.
    parallel::Buckets<Pair> dealt;
    bool has_dealt = false;
    /// Others read those above meanwhile.
    alignas(parallel::kCacheLine) parallel::Buffer<Pair> unsorted;
    parallel::KeySort sorter;
  };

  std::vector<std::size_t> deal_second_ends(std::span<const Pair> pairs, std::size_t own, PatchSet& patches,
                                            const parallel::Team& team);
  static void sort_by_ids(Worker& worker, const BallStore& balls, Patch& patch);

  parallel::Slabs slabs_;
  std::vector<Worker> workers_;
};

}  // namespace carom::dynamics
