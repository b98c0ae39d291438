#include <gtest/gtest.h>

#include <array>
#include <vector>

#include "carom/detector.hpp"
#include "cliffs.hpp"
#include "scatter.hpp"

namespace carom::test {
namespace {

using Rows = std::vector<std::array<double, 4>>;

void expect_pairs(const Rows& rows, const std::vector<Pair>& expected, SearchOptions options = {}) {
  for (const Method method : kEveryMethod) {
    options.method = method;
    EXPECT_TRUE(same_pairs(find_pairs(BallView::from_rows(rows[0].data(), rows.size()), options), expected));
  }
}

TEST(HardCases, BallsOnBothSidesOfZeroTouch) {
  expect_pairs({{0, -1.25, 0, 0.5}, {0, -0.375, 0, 0.5}, {0, 0.5, 0, 0.5}}, {{0, 1}, {1, 2}});
}

TEST(HardCases, NoCliffTakesManyTests) {
  for (const Cliff& cliff : cliffs(6000)) {
    Detector detector(cliff.options);
    const std::span<const Pair> pairs = cliff.second.size() > 0
                                            ? detector.pairs_between(cliff.first, cliff.second)
                                            : detector.pairs(cliff.first);
    EXPECT_TRUE(same_pairs(pairs, cliff.expected())) << cliff.name;
    EXPECT_LT(detector.stats().pair_tests, 200 * cliff.first.size()) << cliff.name;
  }
}

TEST(HardCases, StrictBoxesWithoutSizeAreNotTestedAgainstEachOther) {
  std::vector<Box> boxes(5000);
  boxes[0] = {{-1, -1, -1}, {1, 1, 1}};
  Detector detector({.strict = true});
  EXPECT_EQ(detector.count(boxes), 4999U);
  EXPECT_LT(detector.stats().pair_tests, 20'000U);
}

TEST(HardCases, TinyShapesMeetHugeOnesAndLieFarOut) {
  for (const double far : {0.0, 1e150}) {
    Scatter scene(1);
    scene.add_cloud(1500, {}, 0.5e-159);
    std::ranges::fill(scene.balls.z, far);
    scene.add({0, -1e149, far}, 1e149);
    scene.add({1e149, 0, far}, 0.99e149);
    EXPECT_TRUE(same_pairs(find_pairs(scene.balls), pairs_by_definition(scene.balls)));
    std::vector<Box> boxes;
    for (std::size_t row = 0; row < scene.balls.size(); ++row) {
      const auto [x, y, z] = BallView(scene.balls).center(row);
      const double r = scene.balls.radius[row];
      boxes.push_back({{x - r, y - r, z - r}, {x + r, y + r, z}});
    }
    EXPECT_TRUE(same_pairs(find_pairs(boxes), find_pairs(boxes, {.method = Method::brute})));
  }
}

TEST(HardCases, ExactTouchCountsUnlessStrict) {
  const Rows rows{{0, 0, 0, 2}, {0, 3, 4, 3}};
  expect_pairs(rows, {{0, 1}});
  expect_pairs(rows, {}, {.strict = true});
}

TEST(HardCases, RoundingCanPutTouchingBallsTwoDiametersApart) {
  const double low = std::nextafter(0.8, 0);
  expect_pairs({{low, 0, 0, 0.05}, {std::nextafter(0.9, 0), 0, 0, 0.05}}, {{0, 1}});
}

TEST(HardCases, DistancesThatFloatCannotResolveAreStillRight) {
  expect_pairs({{0, 0, 1e8 + 3.9, 0.5}, {0, 0, 1e8 + 4.1, 0.5}, {0, 0, 1e8 + 5.1000001, 0.5}}, {{0, 1}});
}

TEST(HardCases, TheRuleIsNotFused) {
  // Both squared distances round to exactly 1 only when each product is rounded on its own.
  expect_pairs({{0, 0, 0, 0.5}, {0.28, 0.96, 0, 0.5}, {-0.6, -0.8, 0, 0.5}}, {}, {.strict = true});
}

TEST(HardCases, ALargeBallMeetsOnlyTheNearerSmallOne) {
  expect_pairs({{0, 0, 0, 100}, {0, 100.05, 0, 0.1}, {0, 100.2, 0, 0.1}}, {{0, 1}, {1, 2}});
}

TEST(HardCases, AStrayChangesNothing) {
  for (const double far : {1e12, -1e150})
    expect_pairs({{0, 0, 0, 0.5}, {far, 0, 0, 0.5}, {0.9, 0, 0, 0.5}}, {{0, 2}});
}

TEST(HardCases, PointsTouchOnlyWhereTheyCoincide) {
  expect_pairs({{0, 0, 0, 0}, {1e-9, 0, 0, 0}, {0, 0, 0, 0}, {3, 0, 0, 0}}, {{0, 2}});
}

TEST(HardCases, TheRuleAcceptsWhatRoundsToTouching) {
  expect_pairs({{1, 0, 0, 1}, {-1e-17, 0, 0, 0}}, {{0, 1}});
  expect_pairs({{1e-170, 0, 0, 0}, {-1e-170, 0, 0, 0}}, {{0, 1}});
  expect_pairs({{0, 0, 0, 1e-170}, {0, 0, 0, 1e-170}}, {}, {.strict = true});
}

TEST(HardCases, OneBallHasNoPairs) { expect_pairs({{0, 0, 0, 0.5}}, {}); }

TEST(HardCases, EqualBallsAllTouch) {
  expect_pairs(Rows(4, {2, -7, 0, 0.5}), {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}});
}

TEST(HardCases, TheMarginBridgesAGapOfItsOwnWidth) {
  expect_pairs({{0, 0, 0, 0.5}, {1.25, 0, 0, 0.5}, {2.5625, 0, 0, 0.5}}, {{0, 1}}, {.margin = 0.25});
}

TEST(HardCases, TheLargestNumbersWork) {
  expect_pairs({{1e150, 1e150, 0, 1e150}, {-1e150, 1e150, 0, 1e150}, {1e150, -1e150, 1e150, 0}}, {{0, 1}});
}

SearchOptions periodic(double x, double y, double z) { return {.domain = {.period = {x, y, z}}}; }

TEST(HardCases, ABallOnAPeriodicFaceMeetsBothSides) {
  expect_pairs({{3, 3, 6, 0.75}, {3, 3, 5, 0.75}, {3, 3, 1, 0.75}}, {{0, 1}, {0, 2}}, periodic(6, 6, 6));
}

TEST(HardCases, AHairBelowZeroWrapsToThePeriodItself) {
  expect_pairs({{0, -1e-17, 0, 0.5}, {0, 0.5, 0, 0.5}, {0, 6.625, 0, 0.5}}, {{0, 1}, {0, 2}, {1, 2}},
               periodic(7, 7, 7));
}

TEST(HardCases, CentersMayLieManyPeriodsAway) {
  expect_pairs({{0.25, 0, 0, 0.5}, {7e9 + 0.5, 0, 0, 0.5}, {-699.9, 0, 0, 0.5}}, {{0, 1}, {0, 2}, {1, 2}},
               periodic(7, 7, 7));
}

TEST(HardCases, BallsMeetAcrossAPeriodicCorner) {
  expect_pairs({{0.1, 5.9, 0, 0.5}, {3, 3, 0, 0.5}, {5.9, 0.1, 0, 0.5}}, {{0, 2}}, periodic(6, 6, 0));
}

TEST(HardCases, AnOpenAxisDoesNotWrap) {
  expect_pairs({{0.1, 0.1, 1, 0.5}, {7.9, 0.1, 1, 0.5}, {0.1, 7.9, 1, 0.5}}, {{0, 2}}, periodic(0, 8, 8));
}

}  // namespace
}  // namespace carom::test
