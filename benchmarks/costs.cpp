// How the hash's cost changes with the scene, the size and the domain.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <string>

#include "carom/detector.hpp"
#include "carom/generate.hpp"
#include "generate/sets.hpp"
#include "resident.hpp"
#include "suites.hpp"
#include "turns.hpp"

namespace carom::benchmarks {
namespace {

struct Setup {
  std::string_view scene = "uniform";
  std::size_t count = kManyBalls;
  SearchOptions options{};
  bool periodic = false;
};

class WarmSearch {
 public:
  explicit WarmSearch(const Setup& setup) : balls_(generate(setup.scene, setup.count)) {
    SearchOptions options = setup.options;
    const double side = std::ranges::max(balls_.x);
    if (setup.periodic) options.domain.period = {side, side, side};
    detector_ = Detector(options);
    pairs_ = detector_.pairs(balls_).size();
  }

  void operator()() { detector_.pairs(balls_); }
  double pairs() const { return static_cast<double>(pairs_); }
  /// What cost should follow.
  double work() const { return static_cast<double>(balls_.size()) + pairs() / 4; }

 private:
  Balls balls_;
  Detector detector_;
  std::size_t pairs_ = 0;
};

/// `cost` is the time for each (ball + pair / 4), as a multiple of the baseline's.
void beside_baseline(benchmark::State& state, const Setup& setup, const Setup& baseline_setup) {
  WarmSearch search(setup);
  WarmSearch baseline(baseline_setup);
  time_in_turns(state, [&] { search(); }, "baseline", [&] { baseline(); });
  state.counters["pairs"] = search.pairs();
  state.counters["cost"] = baseline.work() / search.work() / state.counters["ratio"];
}

void cold_call_and_memory(benchmark::State& state, std::string_view scene) {
  const Balls balls = generate(scene, state.range(0));
  for ([[maybe_unused]] const auto iteration : state) {
    const double before = resident_bytes();
    Detector detector;
    parallel::Stopwatch stopwatch;
    const auto pairs = static_cast<double>(detector.pairs(balls).size());
    state.SetIterationTime(stopwatch.lap());
    const double cold = resident_bytes();
    stopwatch.lap();
    detector.pairs(balls);
    state.counters["warm_ms"] = 1e3 * stopwatch.lap();
    state.counters["pairs"] = pairs;
    state.counters["megabytes"] = (cold - before) / 1e6;
    state.counters["allowed_megabytes"] = (64.0 * static_cast<double>(balls.size()) + 24 * pairs) / 1e6;
    state.counters["warm_megabytes"] = (resident_bytes() - cold) / 1e6;
  }
}

void add_beside(const std::string& name, const Setup& setup, const Setup& baseline, int turns) {
  benchmark::RegisterBenchmark(name.c_str(), beside_baseline, setup, baseline)
      ->Iterations(turns)
      ->UseManualTime();
}

void add_cold(const std::string& name, std::string_view scene, std::int64_t count) {
  benchmark::RegisterBenchmark(name.c_str(), cold_call_and_memory, scene)
      ->Arg(count)
      ->Iterations(1)
      ->UseManualTime();
}

}  // namespace

void register_costs() {
  for (const GeneratedSet& scene : generated_sets()) {
    const std::string name(scene.name);
    if (!scene.standard) add_beside("awkward/" + name, {.scene = scene.name}, {}, 6);
    add_cold("cold/" + name, scene.name, kManyBalls);
  }
  add_beside("costs/ten_million", {.count = 10 * kManyBalls}, {}, 6);
  add_beside("costs/ten_thousand", {.count = kFewBalls}, {}, 20);
  add_beside("costs/three_hundred", {.count = 300}, {.count = 300, .options = {.method = Method::brute}},
             1000);
  add_beside("costs/periodic", {.periodic = true}, {}, 20);
}

void register_huge() { add_cold("huge/uniform", "uniform", 100 * kManyBalls); }

}  // namespace carom::benchmarks
