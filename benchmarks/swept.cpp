// What it costs to lose no ball.
#include <benchmark/benchmark.h>

#include "beds.hpp"
#include "carom/carom.hpp"
#include "geometry/vec3_math.hpp"
#include "numeric/random.hpp"
#include "suites.hpp"
#include "turns.hpp"

namespace carom::benchmarks {
namespace {

constexpr std::size_t kSweptBalls = 1'000'000;

/// Either one ball flies through the middle of the scene and far beyond, or all go up to 1 along each axis.
void impacts_beside_rest(benchmark::State& state, bool all_move) {
  const Balls balls = generate("uniform", kSweptBalls);
  const BallView view(balls);
  const std::vector<Vec3> at_rest(balls.size());
  std::vector<Vec3> velocities = at_rest;
  for (std::size_t row = 0; row < balls.size(); ++row) {
    if (all_move) velocities[row] = 2 * Random(1, row).in_unit_cube() - Vec3{1, 1, 1};
    if (!all_move) velocities[0] += (20.0 / kSweptBalls) * (view.center(row) - view.center(0));
  }
  std::size_t pairs = 0;
  time_in_turns(
      state, [&] { pairs = find_impacts(balls, velocities, 1).size(); }, "baseline",
      [&] { benchmark::DoNotOptimize(find_impacts(balls, at_rest, 1)); });
  state.counters["pairs"] = static_cast<double>(pairs);
}

void hard_bed_beside_hertz(benchmark::State& state, Impulse law) {
  constexpr int kSteps = 10;
  Flow flow = relaxed(kDenseBed);
  World soft(flow.options);
  flow.options.law = law;
  World hard(flow.options);
  for (World* world : {&soft, &hard}) {
    world->add(flow.balls);
    world->step(kSteps);
  }
  time_in_turns(state, [&] { hard.step(kSteps); }, "baseline", [&] { soft.step(kSteps); });
}

}  // namespace

void register_swept() {
  constexpr int kSweptTurns = 4;
  for (auto* added :
       {benchmark::RegisterBenchmark("swept/one_bullet", impacts_beside_rest, false),
        benchmark::RegisterBenchmark("swept/all_move", impacts_beside_rest, true),
        benchmark::RegisterBenchmark("hard_bed/elastic", hard_bed_beside_hertz, Impulse{}),
        benchmark::RegisterBenchmark("hard_bed/rough", hard_bed_beside_hertz, Impulse{0.5, 0.5})})
    added->Iterations(kSweptTurns)->UseManualTime();
}

}  // namespace carom::benchmarks
