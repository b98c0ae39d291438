// Whole runs of grains, from the dense bed to the gas.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <stdexcept>

#include "../apps/examples/elastic_plastic.hpp"
#include "beds.hpp"
#include "carom/io/scene.hpp"
#include "parallel/stopwatch.hpp"
#include "peers/lammps.hpp"
#include "suites.hpp"
#include "turns.hpp"

namespace carom::benchmarks {
namespace {

constexpr const char* kChute = CAROM_SOURCE_DIR "/../shared/data/chute/scene.toml";

struct Regime {
  const char* name;
  std::function<Flow()> make;
  std::int64_t steps;
  /// LAMMPS runs with each, and the better counts.
  std::array<double, 2> skins;
  /// How closely the kinetic energies agree at the end. Rounding grows in a long run.
  double tolerance = 1e-8;
};

Flow chute() {
  io::Scene scene = io::read_scene(kChute);
  return {std::move(scene.options), std::move(scene.balls)};
}

/// carom's time includes its first list; LAMMPS's loop time does not.
void steps_beside_lammps(benchmark::State& state, const Regime& regime) {
  constexpr int kMostSeconds = 600;
  const Flow flow = regime.make();
  const Lammps lammps(flow.balls, flow.options.domain);
  double ours = HUGE_VAL;
  double theirs = HUGE_VAL;
  for ([[maybe_unused]] const auto iteration : state) {
    double own_seconds = 0;
    for (const double skin : regime.skins) {
      const std::optional<std::string> log =
          lammps.run(flow_commands(flow, regime.steps, skin), kMostSeconds);
      if (!log) throw std::runtime_error(std::string("LAMMPS failed on ") + regime.name);
      if (const double seconds = number_after(*log, "Loop time of"); seconds < theirs) {
        theirs = seconds;
        state.counters["lammps_skin"] = skin;
      }
      World world(flow.options);
      world.add(flow.balls);
      parallel::Stopwatch stopwatch;
      world.step(regime.steps);
      own_seconds = stopwatch.lap();
      ours = std::min(ours, own_seconds);
      const double energy_ratio = number_after(*log, "\nenergy:") / world.measure().kinetic_energy;
      state.counters["energy_ratio"] = energy_ratio;
      if (std::abs(energy_ratio - 1) > regime.tolerance)
        throw std::runtime_error(std::string("LAMMPS ends with another kinetic energy in ") + regime.name);
      state.counters["divided_steps"] = static_cast<double>(world.stats().divided_steps);
      state.counters["contacts_a_ball"] =
          static_cast<double>(world.contact_count()) / static_cast<double>(world.size());
    }
    state.SetIterationTime(own_seconds);
  }
  state.counters["balls"] = static_cast<double>(flow.balls.size());
  state.counters["steps"] = static_cast<double>(regime.steps);
  state.counters["carom_ms"] = 1e3 * ours;
  state.counters["lammps_ms"] = 1e3 * theirs;
  state.counters["ratio"] = theirs / ours;
}

/// Materials and curved walls, from the fall of the grains to their discharge.
void hopper(benchmark::State& state) {
  const io::Scene scene = io::read_scene(CAROM_SOURCE_DIR "/apps/examples/hopper.toml");
  double best = HUGE_VAL;
  for ([[maybe_unused]] const auto iteration : state) {
    World world = io::make_world(scene);
    state.counters["balls"] = static_cast<double>(world.size());
    parallel::Stopwatch stopwatch;
    world.step(scene.last_step.value_or(0));
    const double seconds = stopwatch.lap();
    state.SetIterationTime(seconds);
    best = std::min(best, seconds);
    state.counters["steps"] = static_cast<double>(world.steps());
    state.counters["contacts_a_ball"] =
        static_cast<double>(world.contact_count()) / static_cast<double>(world.size());
  }
  state.counters["carom_ms"] = 1e3 * best;
}

/// A dense flow after a strain of 1, which leaves its cell upright. It goes on, beside a copy whose cell
/// stands still and whose grains keep their motion about the flow.
void shear(benchmark::State& state) {
  constexpr int kSteps = 250;
  Flow flow = relaxed({32'000, 0.58, 0.05});
  World sheared(flow.options);
  sheared.add(flow.balls);
  flow.options.cell.shear_rate.xy = 1;
  sheared.set_options(flow.options);
  sheared.advance(1);
  const Flow moving{sheared.options(), sheared.balls()};
  WorldOptions stopped = sheared.options();
  stopped.cell = {};
  sheared.set_options(stopped);
  const Flow still{stopped, sheared.balls()};
  double with_shear = HUGE_VAL;
  double without = HUGE_VAL;
  const auto seconds_of = [](const Flow& start) {
    World world(start.options);
    world.add(start.balls);
    world.step(1);
    parallel::Stopwatch stopwatch;
    world.step(kSteps);
    return stopwatch.lap();
  };
  for ([[maybe_unused]] const auto iteration : state) {
    without = std::min(without, seconds_of(still));
    with_shear = std::min(with_shear, seconds_of(moving));
    state.SetIterationTime(with_shear);
  }
  state.counters["carom_ms"] = 1e3 * with_shear;
  state.counters["baseline_ms"] = 1e3 * without;
  state.counters["ratio"] = without / with_shear;
}

/// The example of a user's law, beside the cheapest built-in one. Both are a spring along the normal.
void custom_law(benchmark::State& state) {
  constexpr double kStiffness = 1e4;
  constexpr int kSteps = 50;
  Flow flow = relaxed(kDenseBed);
  flow.options.law = Hooke{.kn = kStiffness};
  World built_in(flow.options);
  flow.options.law = {};
  flow.options.custom_law = std::make_shared<ElasticPlastic>(kStiffness, kStiffness);
  World custom(flow.options);
  for (World* world : {&built_in, &custom}) world->add(flow.balls);
  time_in_turns(state, [&] { custom.step(kSteps); }, "baseline", [&] { built_in.step(kSteps); });
}

}  // namespace

void register_steps() {
  constexpr int kTurns = 2;
  std::vector<Regime> regimes{{"dense", [] { return relaxed(kDenseBed); }, 500, {0.02, 0.1}},
                              {"small", [] { return relaxed(kSmallBed); }, 10'000, {0.03, 0.1}, 1e-3},
                              {"graded", [] { return relaxed(kGradedBed); }, 500, {0.1, 0.2}, 1e-6},
                              {"gas", [] { return relaxed(kGas); }, 500, {0.6, 0.9}},
                              {"powder", powder, 500, {0.05, 0.1}, 0.25},
                              {"clumps", clump_bed, 500, {0.1, 0.2}, 0.1}};
  if (std::filesystem::exists(kChute)) {
    regimes.push_back({"chute", chute, 1000, {0.1, 0.05}});
  } else {
    benchmark::AddCustomContext("chute", "its data is absent, so it is not run");
  }
  if (!Lammps::is_installed()) regimes.clear();
  for (const Regime& regime : regimes) {
    benchmark::RegisterBenchmark((std::string("steps/") + regime.name).c_str(), steps_beside_lammps, regime)
        ->Iterations(kTurns)
        ->UseManualTime();
  }
  benchmark::RegisterBenchmark("steps/hopper", hopper)->Iterations(kTurns)->UseManualTime();
  benchmark::RegisterBenchmark("shear/dense", shear)->Iterations(8)->UseManualTime();
  benchmark::RegisterBenchmark("custom_law/elastic_plastic", custom_law)->Iterations(8)->UseManualTime();
}

}  // namespace carom::benchmarks
