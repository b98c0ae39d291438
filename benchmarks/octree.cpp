#include "carom/octree.hpp"

#include <benchmark/benchmark.h>

#include <random>
#include <utility>

#include "carom/generate.hpp"
#include "suites.hpp"
#include "turns.hpp"

namespace carom::benchmarks {
namespace {

/// Moves each ball by up to a tenth of its radius along each axis.
Balls jiggled(Balls balls) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> share(-0.1, 0.1);
  for (std::vector<double>* column : {&balls.x, &balls.y, &balls.z}) {
    for (std::size_t row = 0; row < balls.size(); ++row) (*column)[row] += share(random) * balls.radius[row];
  }
  return balls;
}

/// The balls go back and forth between two places. Neither side lists its pairs.
void time_update_and_rebuild(benchmark::State& state) {
  Balls now = generate("uniform", state.range(0));
  Balls next = jiggled(now);
  const std::size_t moving = now.size() * state.range(1) / 100;
  Octree kept(now);
  const auto update = [&] {
    std::swap(now, next);
    for (Id id = 0; id < moving; ++id) kept.move(id, {now.x[id], now.y[id], now.z[id]});
  };
  time_in_turns(state, update, "rebuild", [&] { benchmark::DoNotOptimize(Octree(now).size()); });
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
