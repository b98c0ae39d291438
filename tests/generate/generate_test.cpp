#include "carom/generate.hpp"

#include <gtest/gtest.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numbers>

#include "carom/detector.hpp"
#include "carom/error.hpp"
#include "generate/sets.hpp"
#include "geometry/limits.hpp"
#include "numeric/mix.hpp"

namespace carom {
namespace {

std::uint64_t hash_in_order(const Balls& balls) {
  std::uint64_t hash = 0;
  for (const auto* column : {&balls.x, &balls.y, &balls.z, &balls.radius}) {
    for (const double value : *column) hash = mix(hash ^ std::bit_cast<std::uint64_t>(value));
  }
  return hash;
}

double volume_fraction(const Balls& balls) {
  double volume = 0;
  for (const double radius : balls.radius) volume += 4 * std::numbers::pi / 3 * std::pow(radius, 3);
  return volume / std::pow(std::ranges::max(balls.x), 3);
}

TEST(Generate, MakesAnyNumberOfValidBalls) {
  for (const GeneratedSet& kind : generated_sets()) {
    for (const std::size_t count : {0, 1, 2, 3, 17, 500, 4097}) {
      const Balls balls = generate(kind.name, count);
      EXPECT_EQ(BallView(balls).size(), count) << kind.name;
      check_balls(balls);
    }
  }
}

TEST(Generate, GivesTheGoldenBitsOnAnyNumberOfThreads) {
  const std::map<std::string_view, std::uint64_t> golden{
      {"uniform", 0x26316db4bedd45ee}, {"dilute", 0x6b069ea5a1b37c8a},  {"packed", 0x4fc129cd2e5d174f},
      {"graded", 0xff43ca50bc831917},  {"boulder", 0x9338c4cfe298aa9a}, {"clusters", 0xe8720242734b14d4},
      {"strays", 0xcbe8e4c7461f9fb3},  {"sheet", 0x139e369a7143c530},
  };
  for (const GeneratedSet& kind : generated_sets()) {
    if (!kind.standard) continue;
    for (const int threads : {1, 3}) {
      const Balls balls = tbb::task_arena(threads).execute([&] { return generate(kind.name, 10'000); });
      EXPECT_EQ(hash_in_order(balls), golden.at(kind.name)) << kind.name;
    }
    EXPECT_NE(hash_in_order(generate(kind.name, 10'000, 2)), golden.at(kind.name));
  }
}

TEST(Generate, FillsTheStatedFractionOfSpace) {
  EXPECT_NEAR(volume_fraction(generate("uniform", 10'000)), 0.3, 1e-3);
  EXPECT_NEAR(volume_fraction(generate("graded", 10'000)), 0.3, 1e-3);
  EXPECT_NEAR(volume_fraction(generate("dilute", 10'000)), 0.005, 1e-4);
}

TEST(Generate, HasAsManyPairsAsAnIndependentGenerator) {
  // Mean pair counts of 2,000 balls over 20 seeds, from a NumPy program written to the same descriptions.
  const std::map<std::string_view, double> expected{{"uniform", 2232}, {"dilute", 41},     {"packed", 7112},
                                                    {"boulder", 2247}, {"clusters", 1722}, {"strays", 2198},
                                                    {"sheet", 2353}};
  for (const auto& [name, pairs] : expected) {
    const auto found = static_cast<double>(find_pairs(generate(name, 2000)).size());
    EXPECT_NEAR(found, pairs, 4 * std::sqrt(pairs)) << name;
  }
}

TEST(Generate, GradedRadiiFollowThePowerLaw) {
  const Balls balls = generate("graded", 64'000);
  EXPECT_GE(std::ranges::min(balls.radius), 0.5);
  EXPECT_LE(std::ranges::max(balls.radius), 50);
  EXPECT_NEAR(std::ranges::count_if(balls.radius, [](double radius) { return radius > 1; }), 8000, 400);
  EXPECT_NEAR(std::ranges::count_if(balls.radius, [](double radius) { return radius > 2; }), 1000, 150);
}

TEST(Generate, ShufflesItsOddBallsAmongTheRest) {
  const Balls boulder = generate("boulder", 10'000);
  EXPECT_EQ(std::ranges::count(boulder.radius, 0.5), 9999);
  EXPECT_EQ(boulder.radius[0], 0.5);

  const Balls strays = generate("strays", 10'000);
  const auto is_stray = [](double z) { return std::abs(z) > 1e4; };
  EXPECT_EQ(std::ranges::count_if(strays.z, is_stray), 16);
  EXPECT_LE(std::count_if(strays.z.begin(), strays.z.begin() + 16, is_stray), 1);
}

TEST(Generate, RefusesAnUnknownNameAndListsTheKnownOnes) {
  try {
    generate("unifrom", 0);
    FAIL();
  } catch (const Error& error) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "\"unifrom\"; choose from uniform, dilute", error.what());
  }
}

TEST(Generate, RefusesMoreBallsThanThereAreRows) { EXPECT_THROW(generate("uniform", kMostRows + 1), Error); }

}  // namespace
}  // namespace carom
