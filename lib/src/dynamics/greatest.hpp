#pragma once

#include <atomic>

#include "dynamics/ball_store.hpp"

namespace carom::dynamics {

/// Runs `block(begin, end)` over `count` balls in parallel, and returns the greatest of its results and 0.
inline double greatest_of_blocks(std::size_t count, const parallel::Team& team,
                                 parallel::FunctionRef<double(std::size_t, std::size_t)> block) {
  std::atomic<double> greatest = 0;
  team.for_each_block(count, kBallGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    const double value = block(begin, end);
    double seen = greatest;
    while (value > seen && !greatest.compare_exchange_weak(seen, value)) {
    }
  });
  return greatest;
}

}  // namespace carom::dynamics
