#include "carom/detector.hpp"

#include <gtest/gtest.h>

#include <limits>
#include <string>

#include "carom/error.hpp"
#include "carom/generate.hpp"
#include "error_message.hpp"
#include "scatter.hpp"

namespace carom::test {
namespace {

TEST(Detector, ReadsFloatsStructsReversedRowsAndConstants) {
  struct Grain {
    char tag;
    float x;
    double y;
    float radius;
  };
  Scatter scene(3);
  std::vector<Grain> grains;
  for (int k = 0; k < 2000; ++k) {
    const Grain grain =
        grains.emplace_back(Grain{'g', static_cast<float>(scene.between(0, 50)), scene.between(0, 50),
                                  static_cast<float>(scene.between(0, 1))});
    scene.add({grain.x, grain.y, 0}, grain.radius);
  }
  Balls& flat = scene.balls;
  const BallView structs{{grains, &Grain::x}, {grains, &Grain::y}, 0, {grains, &Grain::radius}};
  EXPECT_TRUE(same_pairs(find_pairs(structs), pairs_by_definition(flat)));

  const std::vector<double> backwards(flat.x.rbegin(), flat.x.rend());
  const Column forwards(&backwards.back(), backwards.size(), -8);
  std::ranges::fill(flat.radius, 0.4);
  EXPECT_TRUE(same_pairs(find_pairs({forwards, flat.y, 0, 0.4}), pairs_by_definition(flat)));
}

TEST(Detector, GivesOneListForAnyThreadCountAndWhenReused) {
  const Balls small = generate("uniform", 500);
  for (const char* name : {"graded", "clusters", "boulder"}) {
    const Balls balls = generate(name, 40'000);
    const std::vector<Pair> expected = find_pairs(balls, {.threads = 1});
    for (const int threads : {2, 3, 7, 16}) {
      Detector detector({.threads = threads});
      EXPECT_TRUE(same_pairs(detector.pairs(balls), expected));
      EXPECT_TRUE(same_pairs(detector.pairs(small), pairs_by_definition(small)));
      EXPECT_EQ(detector.count(balls), expected.size());
    }
  }
}

TEST(Detector, FindsNothingAmongNoBalls) {
  for (const Method method : kEveryMethod) {
    Detector detector({.method = method});
    EXPECT_TRUE(detector.pairs(Balls()).empty());
    EXPECT_EQ(detector.count(BallView()), 0U);
    detector.stream(Balls(), [](std::span<const Pair>) { FAIL(); });
  }
}

TEST(Detector, BruteForceTestsEveryPair) {
  Detector detector({.method = Method::brute});
  const Balls balls = generate("packed", 1000);
  EXPECT_TRUE(same_pairs(detector.pairs(balls), pairs_by_definition(balls)));
  EXPECT_EQ(detector.stats().pair_tests, 499'500U);
}

TEST(Detector, NamesTheFirstBadBallAndStaysUsable) {
  const Balls good = generate("uniform", 20'000);
  Balls bad = good;
  bad.x[19'000] = std::numeric_limits<double>::quiet_NaN();
  for (const Method method : kEveryMethod) {
    Detector detector({.method = method, .threads = 3});
    const auto refusal_of = [&](std::vector<double> Balls::* column, double value) {
      Balls balls = bad;
      (balls.*column)[17] = value;
      return error_message([&] { detector.pairs(balls); });
    };
    EXPECT_TRUE(refusal_of(&Balls::radius, -0.5).starts_with("ball 17: radius is -0.5;"));
    EXPECT_TRUE(refusal_of(&Balls::y, HUGE_VAL).starts_with("ball 17: y is inf;"));
    EXPECT_TRUE(refusal_of(&Balls::z, -1e151).starts_with("ball 17: z is -1e+151;"));
    EXPECT_TRUE(refusal_of(&Balls::z, 0).starts_with("ball 19000: x is nan;"));
    const Balls small = generate("uniform", 700);
    EXPECT_TRUE(same_pairs(detector.pairs(small), pairs_by_definition(small)));
  }
}

TEST(Detector, RefusesBadOptionsAndUnequalColumns) {
  EXPECT_THROW(Detector({.margin = -1}), Error);
  EXPECT_THROW(Detector({.margin = std::numeric_limits<double>::quiet_NaN()}), Error);
  EXPECT_THROW(Detector({.threads = -1}), Error);
  const std::vector<double> two(2);
  const std::vector<float> three(3);
  EXPECT_THROW(BallView(two, three, 0, 1), Error);
}

TEST(Detector, RefusesAListPastItsLimitButNotAtIt) {
  const std::vector<double> zeros(3000);
  const BallView crowd{zeros, 0, 0, 1};
  constexpr std::uint64_t kPairs = 3000 * 2999 / 2;
  EXPECT_EQ(find_pairs(crowd, {.max_pairs = kPairs}).size(), kPairs);
  for (const std::uint64_t limit : {kPairs - 1, std::uint64_t{10}}) {
    EXPECT_NE(error_message([&] { find_pairs(crowd, {.max_pairs = limit}); }).find("count them"),
              std::string::npos);
  }
}

TEST(Detector, StreamsBatchesThatJoinUpToTheList) {
  Scatter scene(5);
  for (int k = 0; k < 2600; ++k) scene.add(scene.in_cube({}, 1), 0.5);
  scene.add_cloud(1000, {}, 0.5);
  const std::vector<Pair> expected = pairs_by_definition(scene.balls);
  for (const Method method : kEveryMethod) {
    std::vector<Pair> joined;
    int batches = 0;
    Detector({.method = method, .max_pairs = 1}).stream(scene.balls, [&](std::span<const Pair> batch) {
      joined.insert(joined.end(), batch.begin(), batch.end());
      ++batches;
    });
    EXPECT_GT(batches, 1);
    EXPECT_TRUE(same_pairs(joined, expected));
  }
}

}  // namespace
}  // namespace carom::test
