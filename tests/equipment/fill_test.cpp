#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>
#include <numeric>

#include "carom/detector.hpp"
#include "dynamics/step/flow/fill.hpp"
#include "equipment/plant.hpp"
#include "error_message.hpp"

namespace carom::test {
namespace {

Balls filled(const Sizes& sizes, std::uint64_t count) {
  World world;
  world.fill({.region = Box{{}, {300, 300, 300}}, .grains = {.sizes = sizes}, .count = count});
  return world.balls();
}

/// The share of the sum of radius^power that is in balls below a radius.
double share_below(const Balls& balls, double radius, int power) {
  double below = 0;
  double all = 0;
  for (const double r : balls.radius) {
    all += std::pow(r, power);
    below += r < radius ? std::pow(r, power) : 0;
  }
  return below / all;
}

TEST(Fill, TouchesNoBallNoWallAndNoSideOfItsRegion) {
  World world(
      {.walls = {{Cone{{0, 0, -4}, {0, 0, 4}, 1, 5}}, {flat_mesh(3, 5)}, {Plane{{-5, 0, 0}, {1, 0, 0}}}}});
  world.add({.center = {4, 0, 0}, .radius = 1, .frozen = true});
  const auto ids = world.fill(
      {.region = Sphere{{}, 7}, .grains = {.sizes = UniformSizes{0.1, 0.6}}, .packing_fraction = 0.25});
  const Balls balls = world.balls();
  EXPECT_EQ(ids.size() + 1, balls.size());
  EXPECT_TRUE(find_pairs(balls, {.method = Method::brute, .strict = true}).empty());
  EXPECT_TRUE(world.contacts().empty());
  for (std::size_t row = 0; row < balls.size(); ++row)
    EXPECT_LE(length(center_of(balls, row)) + balls.radius[row], 7);
  EXPECT_NEAR(std::accumulate(balls.mass.begin() + 1, balls.mass.end(), 0.0),
              0.25 * 4 / 3 * std::numbers::pi * 343, 0.5);
}

TEST(Fill, SpansAPeriodWithoutAGapOrAnOverlap) {
  const Domain domain{.period = {10, 10, 0}};
  World world({.domain = domain});
  world.fill({.region = Box{{0, 0, 0.1}, {10, 10, 0.7}}, .grains = {.sizes = 0.3}, .count = 150});
  const Balls balls = world.balls();
  EXPECT_TRUE(find_pairs(balls, {.method = Method::brute, .strict = true, .domain = domain}).empty());
  EXPECT_LT(std::ranges::min(balls.x), 0.3);
  EXPECT_EQ(std::ranges::min(balls.z), std::ranges::max(balls.z));
}

TEST(Fill, BySlabsIsEvenAndHasNoOverlaps) {
  const Domain domain{.period = {30, 0, 0}};
  // The last number is the share of each region that lies below x = 15.
  for (const auto& [region, share] :
       std::vector<std::pair<Region, double>>{{Box{{0, 0, 0}, {30, 12, 12}}, 0.5},
                                              {Sphere{{15, 0, 0}, 10}, 0.5},
                                              {Cone{{1, 0, 0}, {29, 0, 0}, 4, 10}, 93.0 / 312}}) {
    World world({.domain = domain});
    const Fill fill{.region = region, .grains = {.sizes = UniformSizes{0.3, 0.5}}, .count = 4000};
    EXPECT_EQ(dynamics::fill(fill, dynamics::Engine::of(world), "fill", 450).back(), 3999U);
    const Balls balls = world.balls();
    EXPECT_TRUE(find_pairs(balls, {.method = Method::brute, .strict = true, .domain = domain}).empty());
    EXPECT_NEAR(static_cast<double>(std::ranges::count_if(balls.x, [](double x) { return x < 15; })),
                4000 * share, 100);
  }
}

TEST(Fill, DrawsEachDistribution) {
  EXPECT_NEAR(share_below(filled(UniformSizes{1, 2}, 20000), 1.25, 0), 0.25, 0.01);
  const Balls log_normal = filled(LogNormalSizes{0.5, 0.3}, 20000);
  EXPECT_NEAR(share_below(log_normal, 0.5, 0), 0.5, 0.01);
  EXPECT_NEAR(share_below(log_normal, 0.5 * std::exp(0.3), 0), 0.8413, 0.01);
  const Balls sieved = filled(SieveSizes{{0.5, 1, 2, 3, 4}, {0, 0, 20, 70, 100}}, 40000);
  EXPECT_GE(std::ranges::min(sieved.radius), 0.5);
  EXPECT_NEAR(share_below(sieved, std::sqrt(0.5), 3), 0.1, 0.01);
  EXPECT_NEAR(share_below(sieved, 1, 3), 0.2, 0.01);
  EXPECT_NEAR(share_below(sieved, 1.5, 3), 0.7, 0.015);
}

TEST(Fill, DependsOnItsSeedAndNotOnTheThreads) {
  const auto digest_of = [](int threads, std::uint64_t seed) {
    World world({.walls = {{flat_mesh(30, 9)}}, .threads = threads});
    for (int twice = 0; twice < 2; ++twice)
      world.fill({.region = Box{{-9, -9, -9}, {9, 9, 9}},
                  .grains = {.sizes = 0.4, .velocity_spread = 1, .seed = seed},
                  .count = 2900});
    return world.digest();
  };
  EXPECT_EQ(digest_of(1, 5), digest_of(7, 5));
  EXPECT_NE(digest_of(1, 5), digest_of(1, 6));
}

TEST(Fill, ThatCannotFitSaysHowManyDidAndAddsNone) {
  World world;
  const auto refusal = [&](double radius, std::uint64_t count) {
    return error_message(
        [&] { world.fill({.region = Box{{}, {10, 10, 10}}, .grains = {.sizes = radius}, .count = count}); });
  };
  const std::string message = refusal(0.5, 1'000'000'000'000);
  ASSERT_TRUE(message.starts_with("fill: only ")) << message;
  const std::uint64_t fitted = std::stoull(message.substr(11));
  EXPECT_GT(fitted, 500U);
  EXPECT_LT(fitted, 900U);
  EXPECT_TRUE(refusal(6, 1).starts_with("fill: only 0 of 1 balls fitted"));
  EXPECT_TRUE(
      refusal(0.01, 200'000'000).starts_with("fill: 2e+08 balls would take 0.838 of the region's volume"));
  EXPECT_EQ(refusal(1e-5, 1'000'000'000'000), "fill: a world holds at most 2^32 - 1 balls");
  EXPECT_EQ(world.size(), 0U);
}

}  // namespace
}  // namespace carom::test
