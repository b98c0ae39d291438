#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <limits>
#include <string>

#include "parallel/stopwatch.hpp"

namespace carom::benchmarks {

/// Times `ours` and `other` alternately, since a machine's speed drifts. Reports the best time of each, and
/// as `ratio` the other's over ours. Register the benchmark with UseManualTime().
template <class Ours, class Other>
void time_in_turns(benchmark::State& state, const Ours& ours, const std::string& other_name,
                   const Other& other) {
  double our_best = std::numeric_limits<double>::infinity();
  double other_best = our_best;
  for ([[maybe_unused]] const auto iteration : state) {
    parallel::Stopwatch stopwatch;
    other();
    other_best = std::min(other_best, stopwatch.lap());
    ours();
    const double seconds = stopwatch.lap();
    our_best = std::min(our_best, seconds);
    state.SetIterationTime(seconds);
  }
  state.counters["carom_ms"] = 1e3 * our_best;
  state.counters[other_name + "_ms"] = 1e3 * other_best;
  state.counters["ratio"] = other_best / our_best;
}

}  // namespace carom::benchmarks
