#pragma once

#include <span>
#include <vector>

#include "dynamics/neighbors/patch.hpp"
#include "parallel/buckets.hpp"
#include "parallel/key_sort.hpp"

namespace carom::dynamics {

/// Divides the slots into patches, and gives each its candidates in order.
class CandidateDealer {
 public:
  /// Takes pairs of slots, in any order. Frozen balls ignore each other, so their pairs are left out.
  void deal(std::span<const Pair> pairs, const BallStore& balls, std::vector<Patch>& patches,
            const parallel::Team& team);

 private:
  struct Worker {
    parallel::Buckets<Pair> dealt;
    parallel::Buffer<Pair> unsorted;
    parallel::KeySort sorter;
  };

  static void sort_by_ids(Worker& worker, const BallStore& balls, parallel::Buffer<Pair>& candidates);

  parallel::Slabs slabs_;
  std::vector<Worker> workers_;
};

}  // namespace carom::dynamics
