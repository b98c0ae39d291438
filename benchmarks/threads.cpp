// How searches, steps and hosts gain from the threads that this machine has.
#include <benchmark/benchmark.h>

#include <functional>
#include <memory>
#include <string>

#include "beds.hpp"
#include "carom/detector.hpp"
#include "carom/generate.hpp"
#include "generate/sets.hpp"
#include "host_loops.hpp"
#include "parallel/team.hpp"
#include "suites.hpp"
#include "turns.hpp"

namespace carom::benchmarks {
namespace {

/// Makes the input, and returns what makes warm work of it for a number of threads.
using Work = std::function<void()>;
using Prepare = std::function<std::function<Work(int threads)>()>;

Prepare search_of(std::string_view scene) {
  return [=] {
    return [balls = std::make_shared<Balls>(generate(scene, kManyBalls))](int threads) -> Work {
      return [balls, detector = std::make_shared<Detector>(SearchOptions{.threads = threads})] {
        detector->pairs(*balls);
      };
    };
  };
}

/// Without a law, that of the bed. Without a host, all steps of a turn are in one call.
Prepare steps_of(const Bed& bed, const std::optional<Law>& law, HostStep host_step = nullptr) {
  constexpr int kSteps = 20;
  return [=] {
    return [=, flow = relaxed(bed)](int threads) -> Work {
      WorldOptions options = flow.options;
      options.law = law.value_or(options.law);
      options.threads = threads;
      const auto world = std::make_shared<World>(options);
      world->add(flow.balls);
      if (host_step == nullptr) return [=] { world->step(kSteps); };
      return [=] {
        for (int step = 0; step < kSteps; ++step) host_step(*world);
      };
    };
  };
}

/// `ratio` is the speed-up.
void beside_one_thread(benchmark::State& state, const Prepare& prepare) {
  const auto work_on = prepare();
  const Work alone = work_on(1);
  const Work together = work_on(static_cast<int>(state.range(0)));
  alone();
  together();
  time_in_turns(state, together, "one_thread", alone);
}

void add_sweep(const std::string& name, const Prepare& prepare) {
  constexpr int kSweepTurns = 8;
  const auto cores = static_cast<std::int64_t>(parallel::Team().size());
  auto* const sweep = benchmark::RegisterBenchmark(("threads/" + name).c_str(), beside_one_thread, prepare);
  for (std::int64_t threads = 2; threads < cores; threads *= 2) sweep->Arg(threads);
  sweep->Arg(cores)->ArgName("threads")->Iterations(kSweepTurns)->UseManualTime();
}

}  // namespace

void register_threads() {
  for (const GeneratedSet& scene : generated_sets()) {
    if (scene.standard) add_sweep("search/" + std::string(scene.name), search_of(scene.name));
  }
  add_sweep("step/hertz", steps_of(kDenseBed, {}));
  add_sweep("step/hooke", steps_of(kDenseBed, Hooke{.kn = 2e4, .kt = 6e3, .gamma_n = 50, .friction = 0.5}));
  add_sweep("step/impulse", steps_of(kDenseBed, Impulse{0.5, 0.5}));
  add_sweep("step/reflect", steps_of(kDenseBed, Reflect{}));
  add_sweep("step/gas", steps_of(kGas, {}));
  add_sweep("host/coupling", steps_of(kDenseBed, {}, with_coupling));
  add_sweep("host/set_force", steps_of(kDenseBed, {}, with_threaded_set_force));
}

}  // namespace carom::benchmarks
