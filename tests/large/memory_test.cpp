#include <gtest/gtest.h>

#include "../benchmarks/resident.hpp"
#include "carom/detector.hpp"
#include "carom/generate.hpp"
#include "carom/world.hpp"
#include "generate/sets.hpp"

namespace carom {
namespace {

using benchmarks::resident_bytes;

TEST(Memory, StaysWithin64BytesABallAnd24APairAndIsReusedWhenWarm) {
  for (const GeneratedSet& scene : generated_sets()) {
    if (!scene.standard) continue;
    const Balls balls = generate(scene.name, 1'000'000);
    const double before = resident_bytes();
    Detector detector({.threads = 2});
    const auto pairs = static_cast<double>(detector.pairs(balls).size());
    const double cold = resident_bytes() - before;
    EXPECT_GT(cold, 8 * pairs);
    EXPECT_LE(cold, 64e6 + 24 * pairs) << scene.name;
    detector.pairs(balls);
    EXPECT_LE(resident_bytes() - before, 1.15 * cold) << scene.name;
  }
}

double peak_bytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  double kilobytes = 0;
  while (status >> word && word != "VmHWM:") {
  }
  status >> kilobytes;
  return 1024 * kilobytes;
}

TEST(Memory, ADenseWorldPeaksUnder500BytesABallThroughARebuild) {
  const double before = resident_bytes();
  std::ofstream("/proc/self/clear_refs") << "5";
  World world({.dt = 1e-4, .law = Hertz{2e5, 2.4e5, 50, 25, 0.5}, .skin = 0.015, .threads = 2});
  world.add(generate("packed", 1'000'000));
  world.step(2);
  world.set_velocity(0, {100, 0, 0});
  world.step(2);
  EXPECT_EQ(world.stats().rebuilds, 2U);
  EXPECT_GT(world.contact_count(), 3'400'000U);
  EXPECT_LE(peak_bytes() - before, 500e6);
}

TEST(Memory, CountingNeedsNoneForPairs) {
  const std::vector<double> zeros(20'000);
  const double before = resident_bytes();
  Detector detector({.threads = 2});
  EXPECT_EQ(detector.count({zeros, 0, 0, 1}), 199'990'000U);
  EXPECT_LT(resident_bytes() - before, 20e6);
}

}  // namespace
}  // namespace carom
