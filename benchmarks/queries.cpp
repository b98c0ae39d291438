#include <benchmark/benchmark.h>

#include <limits>
#include <string>
#include <vector>

#include "carom/generate.hpp"
#include "carom/octree.hpp"
#include "numeric/random.hpp"
#include "suites.hpp"

namespace carom::benchmarks {
namespace {

constexpr std::size_t kTimedQueries = 20'000;

/// Query k of each kind starts at the same place, which is random, so that the cache is of little help.
struct Queries {
  explicit Queries(const Balls& scene) {
    for (std::size_t k = 0; k < kTimedQueries; ++k) {
      Random random(1, k);
      const auto any_of = [&](const std::vector<double>& column) {
        return column[random.bits() % column.size()];
      };
      const Vec3 start{any_of(scene.x), any_of(scene.y), any_of(scene.z)};
      points.push_back(start);
      balls.push_back({start, any_of(scene.radius)});
      rays.push_back({start, random.normal_vector()});
      sweeps.push_back({balls.back(), rays.back().direction, std::numeric_limits<double>::infinity()});
    }
  }

  std::vector<Vec3> points;
  std::vector<Sphere> balls;
  std::vector<Ray> rays;
  std::vector<Sweep> sweeps;
};

using Ask = std::size_t (*)(const Octree&, const Queries&);

void time_queries(benchmark::State& state, Ask ask) {
  const Balls scene = generate("uniform", state.range(0));
  const Octree tree(scene);
  const Queries queries(scene);
  for ([[maybe_unused]] const auto iteration : state) benchmark::DoNotOptimize(ask(tree, queries));
  state.counters["query_rate"] = {kTimedQueries, benchmark::Counter::kIsIterationInvariantRate};
}

void register_query(const std::string& name, Ask ask) {
  benchmark::RegisterBenchmark(("queries/" + name).c_str(), time_queries, ask)
      ->ArgName("balls")
      ->Arg(kFewBalls)
      ->Arg(kManyBalls)
      ->Iterations(3)
      ->UseRealTime();
}

}  // namespace

void register_queries() {
  register_query("overlap",
                 [](const Octree& tree, const Queries& all) { return tree.overlapping(all.balls).size(); });
  register_query("ray",
                 [](const Octree& tree, const Queries& all) { return tree.first_hit(all.rays).size(); });
  register_query("sweep",
                 [](const Octree& tree, const Queries& all) { return tree.first_hit(all.sweeps).size(); });
  register_query("nearest",
                 [](const Octree& tree, const Queries& all) { return tree.nearest(all.points, 8).size(); });
}

}  // namespace carom::benchmarks
