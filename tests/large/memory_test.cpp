#include <gtest/gtest.h>

#include "../benchmarks/resident.hpp"
#include "carom/detector.hpp"
#include "carom/generate.hpp"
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

TEST(Memory, CountingNeedsNoneForPairs) {
  const std::vector<double> zeros(20'000);
  const double before = resident_bytes();
  Detector detector({.threads = 2});
  EXPECT_EQ(detector.count({zeros, 0, 0, 1}), 199'990'000U);
  EXPECT_LT(resident_bytes() - before, 20e6);
}

}  // namespace
}  // namespace carom
