#include <benchmark/benchmark.h>

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <string>
#include <string_view>

#include "carom/detector.hpp"
#include "carom/generate.hpp"
#include "nanoflann_pairs.hpp"
#include "parallel/stopwatch.hpp"
#include "suites.hpp"

namespace carom::benchmarks {
namespace {

constexpr int kTurns = 5;

std::vector<BallRecord> to_records(const Balls& balls) {
  std::vector<BallRecord> records(balls.size());
  for (std::size_t row = 0; row < balls.size(); ++row) {
    records[row] = {balls.x[row], balls.y[row], balls.z[row], balls.radius[row]};
  }
  return records;
}

void check_agreement(std::string_view scene, std::span<const Pair> ours, std::span<const Pair> theirs) {
  if (ours.size() == theirs.size() && digest(ours) == digest(theirs)) return;
  throw std::runtime_error(std::string(scene) + ": carom's " + std::to_string(ours.size()) +
                           " pairs differ from nanoflann's " + std::to_string(theirs.size()));
}

/// A machine's speed drifts, so the two take turns, and the ratio is that of their best times.
void time_in_turns(benchmark::State& state, std::string_view scene) {
  const Balls balls = generate(scene, state.range(0));
  const std::vector<BallRecord> records = to_records(balls);
  Detector detector;
  state.counters["pairs"] = static_cast<double>(detector.pairs(balls).size());  // Also warms the buffers.

  double our_best = std::numeric_limits<double>::infinity();
  double their_best = our_best;
  for ([[maybe_unused]] const auto iteration : state) {
    parallel::Stopwatch stopwatch;
    const std::vector<Pair> theirs = nanoflann_pairs(records);
    their_best = std::min(their_best, stopwatch.lap());
    const std::span<const Pair> ours = detector.pairs(balls);
    const double our_seconds = stopwatch.lap();
    our_best = std::min(our_best, our_seconds);
    state.SetIterationTime(our_seconds);
    check_agreement(scene, ours, theirs);
  }
  state.counters["carom_ms"] = 1e3 * our_best;
  state.counters["nanoflann_ms"] = 1e3 * their_best;
  state.counters["ratio"] = their_best / our_best;
}

}  // namespace

void register_versus_nanoflann() {
  for (const std::int64_t count : {kFewBalls, kManyBalls}) {
    for (const SceneKind& scene : scene_kinds()) {
      const std::string name = "versus_nanoflann/" + std::string(scene.name);
      benchmark::RegisterBenchmark(name.c_str(), time_in_turns, scene.name)
          ->ArgName("balls")
          ->Arg(count)
          ->Iterations(kTurns)
          ->UseManualTime();
    }
  }
}

}  // namespace carom::benchmarks
