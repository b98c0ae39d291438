#include <benchmark/benchmark.h>

#include <stdexcept>
#include <string>

#include "bumpy_torus.hpp"
#include "carom/bvh.hpp"
#include "carom/generate.hpp"
#include "peers/query_peers.hpp"
#include "query_set.hpp"
#include "suites.hpp"
#include "turns.hpp"

namespace carom::benchmarks {
namespace {

constexpr std::size_t kQueriesBesidePeers = 100'000;
constexpr std::size_t kNearest = 8;

struct PeerTrial {
  PeerTrial(const benchmark::State& state, const char* scene) : balls(generate(scene, state.range(0))) {
    for (std::size_t row = 0; row < balls.size(); ++row)
      records.push_back({balls.x[row], balls.y[row], balls.z[row], balls.radius[row]});
  }

  Bvh tree() const { return Bvh(BallView(balls), {.threads = 1}); }

  Balls balls;
  std::vector<BallRecord> records;
  QuerySet queries{balls, kQueriesBesidePeers};
};

void nearest_beside_nanoflann(benchmark::State& state, const char* scene, bool singly) {
  const PeerTrial trial(state, scene);
  const std::vector<Vec3>& points = trial.queries.points;
  const Bvh ours = trial.tree();
  const NanoflannTree theirs(trial.records);
  std::vector<Row> rows(kNearest * points.size());
  std::vector<double> squares(rows.size());
  time_in_turns(
      state,
      [&] {
        if (!singly) return benchmark::DoNotOptimize(ours.nearest(points, kNearest, DistanceTo::center));
        for (const Vec3 point : points)
          benchmark::DoNotOptimize(ours.nearest(point, kNearest, DistanceTo::center));
      },
      "nanoflann", [&] { theirs.nearest(points, kNearest, rows.data(), squares.data()); });
  if (!std::ranges::equal(ours.nearest(points, kNearest, DistanceTo::center).items(), rows, {},
                          &NearBall::id))
    throw std::runtime_error("carom and nanoflann find different neighbors");
}

/// Embree works in floats, and goes on to the far side of a ball that a ray starts in.
void check_hits(std::span<const std::optional<BallHit>> hits, std::span<const Row> rows,
                std::span<const float> times) {
  std::size_t differing = 0;
  for (std::size_t k = 0; k < hits.size(); ++k) {
    const BallHit hit = hits[k].value_or(BallHit{.time = HUGE_VAL});
    const bool agree = hit.time == HUGE_VAL ? times[k] == HUGE_VALF : hit.time == 0 || hit.id == rows[k];
    differing += agree ? 0 : 1;
  }
  if (differing > hits.size() / 50) throw std::runtime_error("carom and Embree hit different balls");
}

void cast_in_turns(benchmark::State& state, const Bvh& ours, const EmbreeScene& theirs,
                   std::span<const Ray> rays, bool singly) {
  std::vector<Row> rows(rays.size());
  std::vector<float> times(rays.size());
  time_in_turns(
      state,
      [&] {
        if (!singly) return benchmark::DoNotOptimize(ours.first_hit(rays));
        for (const Ray& ray : rays) benchmark::DoNotOptimize(ours.first_hit(ray));
      },
      "embree", [&] { theirs.first_hits(rays, rows.data(), times.data()); });
  check_hits(ours.first_hit(rays), rows, times);
}

void rays_beside_embree(benchmark::State& state, const char* scene, bool singly) {
  const PeerTrial trial(state, scene);
  cast_in_turns(state, trial.tree(), EmbreeScene(trial.records), trial.queries.rays, singly);
}

void rays_on_mesh(benchmark::State& state, bool singly) {
  const std::vector<Triangle> mesh = bumpy_torus(state.range(0));
  const QuerySet queries(balls_around(mesh), kQueriesBesidePeers);
  cast_in_turns(state, Bvh(mesh, {.threads = 1}), EmbreeScene(mesh), queries.rays, singly);
}

void build_beside(benchmark::State& state, const char* scene, bool is_embree) {
  const PeerTrial trial(state, scene);
  time_in_turns(
      state, [&] { trial.tree(); }, is_embree ? "embree" : "nanoflann",
      [&] { is_embree ? void(EmbreeScene(trial.records)) : void(NanoflannTree(trial.records)); });
}

}  // namespace

void register_versus_query_peers() {
  struct Case {
    const char* name;
    void (*run)(benchmark::State&, const char*, bool);
    bool variant;
  };
  for (const auto& [name, run, variant] :
       {Case{"nearest", nearest_beside_nanoflann, false},
        Case{"nearest_singly", nearest_beside_nanoflann, true}, Case{"rays", rays_beside_embree, false},
        Case{"rays_singly", rays_beside_embree, true}, Case{"build_nanoflann", build_beside, false},
        Case{"build_embree", build_beside, true}}) {
    for (const char* scene : {"uniform", "clusters"}) {
      benchmark::RegisterBenchmark((std::string("bvh_versus/") + name + "/" + scene).c_str(), run, scene,
                                   variant)
          ->ArgName("balls")
          ->Arg(kFewBalls)
          ->Arg(kManyBalls)
          ->UseManualTime()
          ->Iterations(5);
    }
  }
  for (const bool singly : {false, true}) {
    benchmark::RegisterBenchmark(singly ? "bvh_versus_mesh/singly" : "bvh_versus_mesh/batch", rays_on_mesh,
                                 singly)
        ->ArgName("triangles")
        ->Arg(kFewBalls)
        ->Arg(kManyBalls)
        ->UseManualTime()
        ->Iterations(5);
  }
}

}  // namespace carom::benchmarks
