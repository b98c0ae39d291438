#include <gtest/gtest.h>

#include <vector>

#include "carom/detector.hpp"
#include "carom/error.hpp"
#include "carom/generate.hpp"

namespace carom {
namespace {

TEST(Crowd, IsCountedPast32BitsButNotListed) {
  const std::vector<double> zeros(65'537);
  const BallView crowd{zeros, 0, 0, 0.5};
  Detector detector;
  EXPECT_EQ(detector.count(crowd), 2'147'516'416U);
  EXPECT_THROW(detector.pairs(crowd), Error);
}

TEST(Crowd, OfAHundredPairsABallIsListedInOneSearch) {
  Balls balls = generate("uniform", 100'000);
  for (double& radius : balls.radius) radius *= 4.5;
  Detector detector;
  const std::uint64_t count = detector.count(balls);
  const std::uint64_t tests = detector.stats().pair_tests;
  ASSERT_GT(count, 90 * balls.size());
  EXPECT_EQ(detector.pairs(balls).size(), count);
  // How threads share a tile changes the count a little. A second search would double it.
  EXPECT_LT(detector.stats().pair_tests, tests + tests / 10);
  EXPECT_EQ(Detector({.max_pairs = count}).count(balls), find_pairs(balls, {.max_pairs = count}).size());
  EXPECT_THROW(find_pairs(balls, {.max_pairs = count - 1}), Error);
}

}  // namespace
}  // namespace carom
