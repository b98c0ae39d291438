// What a host pays for taking part in every step.
#include <benchmark/benchmark.h>

#include <vector>

#include "beds.hpp"
#include "carom/world.hpp"
#include "geometry/vec3_math.hpp"
#include "parallel/stopwatch.hpp"
#include "suites.hpp"

namespace carom::benchmarks {
namespace {

/// Turns are short, since the machine's speed drifts.
constexpr int kStepsInTurn = 20;
constexpr double kDrag = 0.01;

using HostStep = void (*)(World&);

void drag(const WorldView& block, std::span<Load> loads) {
  for (std::size_t row = 0; row < block.size(); ++row) loads[row].force = -kDrag * block.velocity(row);
}

void with_coupling(World& world) {
  world.set_coupling(drag);
  world.step();
  benchmark::DoNotOptimize(world.view().center(0));
}

/// The host's own loop is on one thread.
void with_set_force(World& world) {
  static std::vector<Id> ids;
  static std::vector<Vec3> forces;
  const WorldView balls = world.view();
  ids.resize(balls.size());
  forces.resize(balls.size());
  for (std::size_t row = 0; row < balls.size(); ++row) {
    ids[row] = balls.id(row);
    forces[row] = -kDrag * balls.velocity(row);
  }
  world.set_force(ids, forces);
  world.step();
}

/// Four balls leave, and four take their places.
void with_turnover(World& world) {
  constexpr std::size_t kBalls = 4;
  const WorldView view = world.view();
  std::vector<Id> leaving;
  std::vector<Vec3> centers;
  std::vector<double> radii;
  for (std::size_t k = 0; k < kBalls; ++k) {
    const std::size_t row = (world.steps() * kBalls + k) * 7919 % view.size();
    leaving.push_back(view.id(row));
    centers.push_back(view.center(row));
    radii.push_back(view.radius(row));
  }
  world.remove(leaving);
  world.add(centers, radii);
  world.step();
}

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
