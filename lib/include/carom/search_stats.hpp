#pragma once

#include <cstdint>

#include "carom/results/thread_stats.hpp"

namespace carom {

/// What one search cost. Unlike its result, this varies with the machine and the thread count.
struct SearchStats : ThreadStats {
  double bin_seconds = 0;     ///< Sorting balls into space.
  double test_seconds = 0;    ///< Testing neighbors.
  double reduce_seconds = 0;  ///< Putting the pairs in order.
  std::uint64_t pair_tests = 0;
};

}  // namespace carom
