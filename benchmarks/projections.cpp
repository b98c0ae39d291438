// How work would scale on more cores than this machine has.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <array>
#include <string>

#include "beds.hpp"
#include "carom/detector.hpp"
#include "carom/generate.hpp"
#include "generate/sets.hpp"
#include "geometry/vec3_math.hpp"
#include "host_loops.hpp"
#include "parallel/projection.hpp"
#include "parallel/stopwatch.hpp"
#include "suites.hpp"

namespace carom::benchmarks {
namespace {

/// The label has each stage that takes over 1% of the time on 64 cores: its share of that, and its speed-up.
/// `make_work(threads)` gives the work, warm.
void project(benchmark::State& state, const std::function<std::function<void()>(int threads)>& make_work) {
  constexpr std::size_t kCores = 64;
  const double seconds_alone = [work = make_work(1)] {
    double best = HUGE_VAL;
    parallel::Stopwatch watch;
    for (int run = 0; run < 3; ++run) {
      work();
      best = std::min(best, watch.lap());
    }
    return best;
  }();
  std::function<void()> work;
  {
    // Patches and scratch memory are then those of the projection's threads.
    const parallel::Timeline unused;
    work = make_work(0);
  }
  for ([[maybe_unused]] const auto iteration : state) {
    const auto projection = parallel::Projection::of(work);
    const parallel::StageCost total = projection.total();
    for (const std::size_t cores : {8, 16, 32, 64, 128})
      state.counters["projected_" + std::to_string(cores)] = projection.speedup(cores);
    state.counters["bounded_64"] = projection.bounded_speedup(kCores, parallel::kUsualBandwidth);
    state.counters["cautious_64"] = projection.speedup_over(seconds_alone, kCores);
    state.counters["serial_percent"] = 100 * projection.serial_share();
    state.counters["one_core_ms"] = 1e3 * total.duration.on(1);
    state.counters["megabytes"] = 1e-6 * static_cast<double>(total.bytes);
    std::string label;
    for (const auto& [name, duration, serial_seconds, bytes] : projection.stages) {
      const double share = duration.on(kCores) / total.duration.on(kCores);
      if (share > 0.01)
        label += fmt::format("{} {:.0f}% x{:.0f}; ", name, 100 * share, duration.on(1) / duration.on(kCores));
    }
    state.SetLabel(label);
  }
}

void project_search(benchmark::State& state, std::string_view scene) {
  const Balls balls = generate(scene, 10 * kManyBalls);
  project(state, [&](int threads) {
    const auto detector = std::make_shared<Detector>(SearchOptions{.threads = threads});
    detector->pairs(balls);
    return [&balls, detector] { detector->pairs(balls); };
  });
}

/// Copies of a bed, two by two by two.
Flow million_of(Bed bed) {
  bed.balls = kManyBalls / 8;
  const Flow eighth = relaxed(bed);
  Flow flow{eighth.options, {}};
  const Vec3 period = eighth.options.domain.period;
  flow.options.domain.period = 2 * period;
  for (unsigned corner = 0; corner < 8; ++corner) {
    const std::array axes{&Balls::x, &Balls::y, &Balls::z};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      for (const double place : eighth.balls.*axes[axis])
        (flow.balls.*axes[axis]).push_back(place + (corner >> axis & 1) * period[axis]);
    }
    for (const auto column : {&Balls::radius, &Balls::vx, &Balls::vy, &Balls::vz})
      (flow.balls.*column)
          .insert((flow.balls.*column).end(), (eighth.balls.*column).begin(), (eighth.balls.*column).end());
  }
  return flow;
}

struct Stepping {
  const char* name;
  Bed bed;
  /// In a gas, enough for many rebuilds, and a new order in memory.
  int steps;
  std::optional<Law> law{};
  HostStep host_step = nullptr;
};

void project_steps(benchmark::State& state, const Stepping& stepping) {
  Flow flow = million_of(stepping.bed);
  flow.options.law = stepping.law.value_or(flow.options.law);
  project(state, [&](int threads) {
    flow.options.threads = threads;
    const auto world = std::make_shared<World>(flow.options);
    world->add(flow.balls);
    const auto take = [&stepping, world](int steps) {
      if (stepping.host_step == nullptr) return world->step(steps);
      for (int step = 0; step < steps; ++step) stepping.host_step(*world);
    };
    take(std::min(stepping.steps, 60));
    return [take, steps = stepping.steps] { take(steps); };
  });
}

void project_adding(benchmark::State& state) {
  const Balls balls = generate("uniform", kManyBalls);
  project(state, [&](int threads) { return [&balls, threads] { World({.threads = threads}).add(balls); }; });
}

}  // namespace

void register_projections() {
  for (const GeneratedSet& scene : generated_sets()) {
    if (scene.standard)
      benchmark::RegisterBenchmark(("projection/search/" + std::string(scene.name)).c_str(), project_search,
                                   scene.name)
          ->Iterations(1);
  }
  for (const Stepping& stepping : {Stepping{"dense", kDenseBed, 10},
                                   {"gas", kGas, 200},
                                   {"impulse_gas", kGas, 200, Impulse{}},
                                   {"impulse_dense", kDenseBed, 3, Impulse{0.5, 0.5}},
                                   {"coupled_dense", kDenseBed, 10, {}, with_coupling},
                                   {"coupled_gas", kGas, 200, {}, with_coupling},
                                   {"set_force_dense", kDenseBed, 10, {}, with_threaded_set_force}})
    benchmark::RegisterBenchmark((std::string("projection/world/") + stepping.name).c_str(), project_steps,
                                 stepping)
        ->Iterations(1);
  benchmark::RegisterBenchmark("projection/world/add", project_adding)->Iterations(1);
}

}  // namespace carom::benchmarks
