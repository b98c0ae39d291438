#include <benchmark/benchmark.h>

#include <algorithm>
#include <string>

#include "bumpy_torus.hpp"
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
constexpr std::array<std::string_view, 4> kScenesForTrees{"far_strays", "six_decades", "coincident",
                                                          "axis_rays"};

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

/// A generated set, or one of those that only a tree finds awkward.
Balls awkward_scene(const std::string& name) {
  constexpr std::size_t kBalls = kManyBalls / 10;
  if (std::ranges::find(kScenesForTrees, name) == kScenesForTrees.end()) return generate(name, kBalls);
  Balls balls = generate("uniform", kBalls);
  for (std::size_t row = 0; row < kBalls; ++row) {
    Random random(3, row);
    if (name == "far_strays" && row % 100 == 0) balls.x[row] *= std::pow(10.0, 100 * random.uniform());
    if (name == "six_decades") balls.radius[row] *= 2 * std::pow(1e-6, random.uniform());
    if (name == "coincident") {
      for (std::vector<double>* column : {&balls.x, &balls.y, &balls.z})
        (*column)[row] = (*column)[row / 16 * 16];
    }
  }
  return balls;
}

/// Rays and the 8 nearest in an awkward scene, in turns with `uniform`.
void awkward_queries(benchmark::State& state, const std::string& scene) {
  const auto asker = [](const std::string& name) {
    const Balls balls = awkward_scene(name);
    QuerySet queries(balls, kTimedQueries);
    for (std::size_t k = 0; name == "axis_rays" && k < kTimedQueries; ++k) {
      queries.rays[k].direction = {};
      queries.rays[k].direction[k % 3] = k % 2 == 0 ? 1 : -1;
    }
    return [tree = Bvh(balls), queries = std::move(queries)] {
      tree.first_hit(queries.rays);
      tree.nearest(queries.points, 8);
    };
  };
  time_in_turns(state, asker("uniform"), "scene", asker(scene));
}

/// `work(options)` gives what is timed, for all threads and for one.
template <class Work>
void register_scaling(const std::string& name, const Work& work) {
  const auto run = [=](benchmark::State& state) {
    time_in_turns(state, work(BvhOptions{}), "one_thread", work(BvhOptions{.threads = 1}));
  };
  benchmark::RegisterBenchmark(("bvh_threads/" + name).c_str(), run)->Iterations(5)->UseManualTime();
}

void register_bvh_scaling() {
  register_scaling("build_balls", [](BvhOptions options) {
    return [=, balls = generate("uniform", kManyBalls)] { Bvh(balls, options); };
  });
  register_scaling("build_mesh", [](BvhOptions options) {
    return [=, mesh = bumpy_torus(kManyBalls)] { Bvh(mesh, options); };
  });
  register_scaling("nearest", [](BvhOptions options) {
    const Balls balls = generate("uniform", kManyBalls);
    return [tree = Bvh(balls, options), all = QuerySet(balls, 5 * kTimedQueries)] {
      tree.nearest(all.points, 8);
    };
  });
  register_scaling("rays_mesh", [](BvhOptions options) {
    const std::vector<Triangle> mesh = bumpy_torus(kManyBalls);
    return [tree = Bvh(mesh, options), all = QuerySet(balls_around(mesh), 5 * kTimedQueries)] {
      tree.first_hit(all.rays);
    };
  });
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
  register_bvh_scaling();
  std::vector<std::string> scenes(kScenesForTrees.begin(), kScenesForTrees.end());
  for (const GeneratedSet& kind : generated_sets()) scenes.emplace_back(kind.name);
  for (const std::string& scene : scenes) {
    benchmark::RegisterBenchmark(("bvh_scenes/" + scene).c_str(), awkward_queries, scene)
        ->Iterations(3)
        ->UseManualTime();
  }
}

}  // namespace carom::benchmarks
