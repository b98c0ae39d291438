// What a host pays for taking part in every step.
#include <benchmark/benchmark.h>

#include "beds.hpp"
#include "host_loops.hpp"
#include "parallel/stopwatch.hpp"
#include "suites.hpp"

namespace carom::benchmarks {
namespace {

/// Turns are short, since the machine's speed drifts.
constexpr int kStepsInTurn = 20;

/// `ratio` is the host's steps over those of one call without a host. It is of the sums, so rebuilds count.
void host_beside_plain_steps(benchmark::State& state, Bed bed, HostStep host_step) {
  const Flow flow = relaxed(bed);
  World plain(flow.options);
  World hosted(flow.options);
  for (World* world : {&plain, &hosted}) {
    world->add(flow.balls);
    world->step(kStepsInTurn);
  }
  double plain_seconds = 0;
  double hosted_seconds = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    parallel::Stopwatch stopwatch;
    plain.step(kStepsInTurn);
    plain_seconds += stopwatch.lap();
    for (int step = 0; step < kStepsInTurn; ++step) host_step(hosted);
    hosted_seconds += stopwatch.lap();
  }
  const auto steps = static_cast<double>(kStepsInTurn * state.iterations());
  state.counters["plain_ms"] = 1e3 * plain_seconds / steps;
  state.counters["hosted_ms"] = 1e3 * hosted_seconds / steps;
  state.counters["ratio"] = hosted_seconds / plain_seconds;
}

}  // namespace

void register_hosts() {
  for (const auto& [regime, bed] : {std::pair("dense", kDenseBed), {"small", kSmallBed}, {"gas", kGas}}) {
    for (const auto& [host, step] : {std::pair("coupling", &with_coupling),
                                     {"set_force", &with_set_force},
                                     {"turnover", &with_turnover}}) {
      benchmark::RegisterBenchmark((std::string("hosts/") + regime + "/" + host).c_str(),
                                   host_beside_plain_steps, bed, step)
          ->Iterations(bed.balls < kFewBalls ? 200 : 15)
          ->UseRealTime();
    }
  }
}

}  // namespace carom::benchmarks
