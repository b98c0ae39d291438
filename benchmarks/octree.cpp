#include "carom/octree.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <limits>
#include <random>

#include "carom/generate.hpp"
#include "parallel/stopwatch.hpp"
#include "suites.hpp"

namespace carom::benchmarks {
namespace {

/// Moves each ball by up to a tenth of its radius along each axis.
void jiggle(Balls& balls, std::mt19937_64& random) {
  std::uniform_real_distribution<double> share(-0.1, 0.1);
  for (std::vector<double>* column : {&balls.x, &balls.y, &balls.z}) {
    for (std::size_t row = 0; row < balls.size(); ++row) (*column)[row] += share(random) * balls.radius[row];
  }
}

/// The two take turns, and neither lists its pairs.
void time_update_and_rebuild(benchmark::State& state) {
  Balls balls = generate("uniform", state.range(0));
  const std::size_t moving = balls.size() * state.range(1) / 100;
  std::mt19937_64 random(1);
  Octree kept(balls);

  double best_update = std::numeric_limits<double>::infinity();
  double best_rebuild = best_update;
  for ([[maybe_unused]] const auto iteration : state) {
    jiggle(balls, random);
    parallel::Stopwatch stopwatch;
    for (Id id = 0; id < moving; ++id) kept.move(id, {balls.x[id], balls.y[id], balls.z[id]});
    const double update = stopwatch.lap();
    const Octree rebuilt(balls);
    best_rebuild = std::min(best_rebuild, stopwatch.lap());
    best_update = std::min(best_update, update);
    state.SetIterationTime(update);
  }
  state.counters["update_ms"] = 1e3 * best_update;
  state.counters["rebuild_ms"] = 1e3 * best_rebuild;
}

}  // namespace

void register_octree() {
  benchmark::RegisterBenchmark("octree_update", time_update_and_rebuild)
      ->ArgNames({"balls", "percent_moved"})
      ->ArgsProduct({{kFewBalls, kManyBalls}, {1, 100}})
      ->Iterations(3)
      ->UseManualTime();
}

}  // namespace carom::benchmarks
