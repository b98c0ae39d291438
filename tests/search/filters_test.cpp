#include <gtest/gtest.h>

#include <vector>

#include "carom/detector.hpp"
#include "carom/error.hpp"
#include "carom/generate.hpp"
#include "error_message.hpp"
#include "pair_lists.hpp"
#include "scatter.hpp"

namespace carom::test {
namespace {

TEST(TwoSets, GiveThePairsOfTheirUnionThatJoinThem) {
  Scatter scene(2);
  for (int k = 0; k < 2000; ++k)
    scene.add(scene.in_cube({}, 30), k % 50 == 0 ? scene.log_between(1, 20) : 0.5);
  const std::vector<Pair> all = pairs_by_definition(scene.balls);
  for (const Method method : kEveryMethod) {
    for (const Row split : {0, 1, 700, 1990, 2000}) {
      const BallView first = rows_of(scene.balls, 0, split);
      const BallView second = rows_of(scene.balls, split, 2000);
      const std::vector<Pair> expected = pairs_across(all, split);
      Detector detector({.method = method});
      EXPECT_TRUE(same_pairs(detector.pairs_between(first, second), expected)) << split;
      EXPECT_EQ(detector.count_between(first, second), expected.size());
    }
  }
}

TEST(TwoSets, ASetAgainstItselfMeetsEachRowToo) {
  const std::vector<Box> boxes{{{0, 0, 0}, {1, 1, 1}}, {{5, 0, 0}, {6, 1, 1}}, {{1, 0, 0}, {2, 1, 1}}};
  for (const Method method : kEveryMethod) {
    EXPECT_TRUE(same_pairs(find_pairs_between(boxes, boxes, {.method = method}),
                           std::vector<Pair>{{0, 0}, {0, 2}, {1, 1}, {2, 0}, {2, 2}}));
  }
}

TEST(TwoSets, PairsWithinACrowdedSetCostNothing) {
  const std::vector<double> zeros(100'000);
  const std::vector<double> probes{0.5, 3};
  Detector detector;
  EXPECT_EQ(detector.count_between({zeros, 0, 0, 0.5}, {probes, 0, 0, 0.5}), zeros.size());
  EXPECT_LT(detector.stats().pair_tests, 20 * zeros.size());
}

TEST(TwoSets, StreamInOrder) {
  const std::vector<double> zeros(1600);
  const BallView crowd{zeros, 0, 0, 1};
  std::size_t next = 0;
  std::size_t misplaced = 0;
  Detector().stream_between(crowd, crowd, [&](std::span<const Pair> batch) {
    for (const auto [i, j] : batch) misplaced += i * zeros.size() + j != next++ ? 1 : 0;
  });
  EXPECT_EQ(next, zeros.size() * zeros.size());
  EXPECT_EQ(misplaced, 0U);
}

TEST(TwoSets, ABadBallIsNamedWithItsSet) {
  const std::vector<double> radii{1, -1};
  EXPECT_TRUE(error_message([&] {
                find_pairs_between({radii, 0, 0, 1}, {0, 0, 0, radii});
              }).starts_with("second set, ball 1: radius is -1;"));
}

TEST(Groups, BothMasksMustAgree) {
  const Balls balls = generate("packed", 1500);
  Scatter random(4);
  std::vector<std::uint32_t> group(balls.size());
  std::vector<std::uint32_t> mask(balls.size());
  for (std::size_t row = 0; row < balls.size(); ++row) {
    group[row] = 1U << random.below(3);
    mask[row] = random.below(8);
  }
  std::vector<Pair> expected = pairs_by_definition(balls);
  std::erase_if(expected,
                [&](Pair p) { return (group[p.i] & mask[p.j]) == 0 || (group[p.j] & mask[p.i]) == 0; });
  const BallView grouped = BallView(balls).with({group, mask});
  for (const Method method : kEveryMethod) {
    Detector detector({.method = method});
    EXPECT_TRUE(same_pairs(detector.pairs(grouped), expected));
    EXPECT_EQ(detector.count(grouped), expected.size());
  }
  mask.pop_back();
  EXPECT_THROW(grouped.with({group, mask}), Error);
}

}  // namespace
}  // namespace carom::test
