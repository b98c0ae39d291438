#include <benchmark/benchmark.h>

#include <array>
#include <string>
#include <string_view>

#include "carom/detector.hpp"
#include "carom/generate.hpp"
#include "generate/sets.hpp"
#include "suites.hpp"

namespace carom::benchmarks {
namespace {

struct TimedMethod {
  std::string_view name;
  Method method;
  std::int64_t most_balls;
};

constexpr auto kTimedMethods = std::to_array<TimedMethod>({
    {"hash", Method::hash, kManyBalls},
    {"octree", Method::octree, kManyBalls},
    {"brute", Method::brute, kFewBalls},
});

benchmark::Counter mean_milliseconds(double total_seconds) {
  return {1e3 * total_seconds, benchmark::Counter::kAvgIterations};
}

void time_pairs(benchmark::State& state, std::string_view scene, Method method) {
  const Balls balls = generate(scene, state.range(0));
  Detector detector({.method = method});
  state.counters["pairs"] = static_cast<double>(detector.pairs(balls).size());  // Also warms the buffers.

  SearchStats total;
  for ([[maybe_unused]] const auto iteration : state) {
    benchmark::DoNotOptimize(detector.pairs(balls).data());
    total.bin_seconds += detector.stats().bin_seconds;
    total.test_seconds += detector.stats().test_seconds;
    total.reduce_seconds += detector.stats().reduce_seconds;
  }
  state.counters["bin_ms"] = mean_milliseconds(total.bin_seconds);
  state.counters["test_ms"] = mean_milliseconds(total.test_seconds);
  state.counters["reduce_ms"] = mean_milliseconds(total.reduce_seconds);
  state.counters["ball_rate"] = {static_cast<double>(balls.size()),
                                 benchmark::Counter::kIsIterationInvariantRate};
}

}  // namespace

void register_detection() {
  for (const auto& [method_name, method, most_balls] : kTimedMethods) {
    for (const std::int64_t count : {kFewBalls, kManyBalls}) {
      if (count > most_balls) continue;
      for (const GeneratedSet& scene : generated_sets()) {
        if (!scene.standard) continue;
        const std::string name = "pairs/" + std::string(scene.name) + '/' + std::string(method_name);
        benchmark::RegisterBenchmark(name.c_str(), time_pairs, scene.name, method)
            ->ArgName("balls")
            ->Arg(count)
            ->UseRealTime();
      }
    }
  }
}

}  // namespace carom::benchmarks
