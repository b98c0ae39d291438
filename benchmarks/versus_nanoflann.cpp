#include <benchmark/benchmark.h>

#include <stdexcept>
#include <string>
#include <string_view>

#include "carom/detector.hpp"
#include "carom/generate.hpp"
#include "generate/sets.hpp"
#include "peers/nanoflann_pairs.hpp"
#include "suites.hpp"
#include "turns.hpp"

namespace carom::benchmarks {
namespace {

constexpr int kTurns = 4;

std::vector<BallRecord> to_records(const Balls& balls) {
  std::vector<BallRecord> records(balls.size());
  for (std::size_t row = 0; row < balls.size(); ++row) {
    records[row] = {balls.x[row], balls.y[row], balls.z[row], balls.radius[row]};
  }
  return records;
}

void check_agreement(std::string_view scene, std::span<const Pair> ours, std::span<const Pair> theirs) {
  if (ours.size() == theirs.size() && digest(ours) == digest(theirs)) return;
  throw std::runtime_error(std::string(scene) + ": carom's " + std::to_string(ours.size()) +
                           " pairs differ from nanoflann's " + std::to_string(theirs.size()));
}

void method_beside_nanoflann(benchmark::State& state, std::string_view scene, Method method) {
  const Balls balls = generate(scene, state.range(0));
  const std::vector<BallRecord> records = to_records(balls);
  Detector detector({.method = method});
  std::span<const Pair> ours = detector.pairs(balls);  // Warms the buffers.
  std::vector<Pair> theirs;
  time_in_turns(
      state, [&] { ours = detector.pairs(balls); }, "nanoflann", [&] { theirs = nanoflann_pairs(records); });
  check_agreement(scene, ours, theirs);
  state.counters["pairs"] = static_cast<double>(ours.size());
}

}  // namespace

void register_versus_nanoflann() {
  for (const std::int64_t count : {kFewBalls, kManyBalls}) {
    const auto add = [&](const std::string& prefix, std::string_view scene, Method method) {
      benchmark::RegisterBenchmark((prefix + std::string(scene)).c_str(), method_beside_nanoflann, scene,
                                   method)
          ->ArgName("balls")
          ->Arg(count)
          ->Iterations(kTurns)
          ->UseManualTime();
    };
    for (const GeneratedSet& scene : generated_sets()) {
      if (scene.standard) add("versus_nanoflann/", scene.name, Method::hash);
    }
    add("octree_versus_nanoflann/", "uniform", Method::octree);
  }
}

}  // namespace carom::benchmarks
