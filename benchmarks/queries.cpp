#include <benchmark/benchmark.h>

#include <string>

#include "carom/bvh.hpp"
#include "carom/generate.hpp"
#include "carom/octree.hpp"
#include "generate/sets.hpp"
#include "query_set.hpp"
#include "suites.hpp"
#include "turns.hpp"

namespace carom::benchmarks {
namespace {

constexpr std::size_t kTimedQueries = 20'000;

template <class Ask>
void register_query(const std::string& name, const Ask& ask) {
  const auto run = [=](benchmark::State& state) {
    const Balls scene = generate("uniform", state.range(0));
    const Bvh bvh(scene);
    const Octree octree(scene);
    const QuerySet queries(scene, kTimedQueries);
    time_in_turns(state, [&] { ask(bvh, queries); }, "octree", [&] { ask(octree, queries); });
    state.counters["queries"] = kTimedQueries;
  };
  benchmark::RegisterBenchmark(("queries/" + name).c_str(), run)
      ->ArgName("balls")
      ->Arg(kFewBalls)
      ->Arg(kManyBalls)
      ->Iterations(3)
      ->UseManualTime();
}

/// Each ball moves by a fortieth of its diameter along each axis.
void refit_cost(benchmark::State& state, const char* scene) {
  Balls balls = generate(scene, state.range(0));
  Bvh tree(BallView(balls), {.threads = 1});
  Random random(2, 0);
  for (std::vector<double>* column : {&balls.x, &balls.y, &balls.z}) {
    for (double& coordinate : *column) coordinate += 0.025 * random.normal();
  }
  time_in_turns(
      state, [&] { state.counters["rebuilt"] = tree.refit(BallView(balls)) ? 1 : 0; }, "build",
      [&] { Bvh(BallView(balls), {.threads = 1}); });
}

/// Rays and the 8 nearest in an awkward scene, in turns with `uniform`.
void awkward_queries(benchmark::State& state, const std::string& scene) {
  const auto asker = [](const std::string& name) {
    const Balls balls = generate(name, kManyBalls / 10);
    return [tree = Bvh(balls), queries = QuerySet(balls, kTimedQueries)] {
      tree.first_hit(queries.rays);
      tree.nearest(queries.points, 8);
    };
  };
  time_in_turns(state, asker("uniform"), "scene", asker(scene));
}

}  // namespace

void register_queries() {
  register_query("overlap", [](const auto& tree, const QuerySet& all) { tree.overlapping(all.balls); });
  register_query("ray", [](const auto& tree, const QuerySet& all) { tree.first_hit(all.rays); });
  register_query("sweep", [](const auto& tree, const QuerySet& all) { tree.first_hit(all.sweeps); });
  register_query("nearest", [](const auto& tree, const QuerySet& all) { tree.nearest(all.points, 8); });
  for (const char* scene : {"uniform", "clusters"}) {
    benchmark::RegisterBenchmark((std::string("bvh_refit/") + scene).c_str(), refit_cost, scene)
        ->ArgName("balls")
        ->Arg(kFewBalls)
        ->Arg(kManyBalls)
        ->Iterations(9)
        ->UseManualTime();
  }
  for (const GeneratedSet& kind : generated_sets()) {
    const std::string scene(kind.name);
    benchmark::RegisterBenchmark(("bvh_scenes/" + scene).c_str(), awkward_queries, scene)
        ->Iterations(3)
        ->UseManualTime();
  }
}

}  // namespace carom::benchmarks
