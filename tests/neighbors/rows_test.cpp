// Rows of sets that take many tiles, and what they cost.
#include <gtest/gtest.h>

#include <algorithm>

#include "carom/detector.hpp"
#include "carom/error.hpp"
#include "carom/generate.hpp"
#include "carom/neighbor_list.hpp"
#include "cliffs.hpp"
#include "pair_lists.hpp"

namespace carom::test {
namespace {

TEST(Rows, AreThePairsOfADetectorOnEveryScene) {
  for (const char* name : {"uniform", "packed", "graded", "boulder", "clusters", "strays", "sheet", "octaves",
                           "specks", "lattice", "sorted"}) {
    const Balls balls = generate(name, 6000);
    const SearchOptions search{.margin = 0.5 * balls.radius[1], .threads = 3};
    NeighborList half({.search = search});
    NeighborList full({.full = true, .search = search});
    half.update(balls);
    full.update(balls);
    const std::vector<Pair> pairs = find_pairs(balls, search);
    EXPECT_TRUE(same_pairs(listed(half), pairs)) << name;
    EXPECT_TRUE(same_pairs(listed(full), both_ways(pairs))) << name;
  }
}

TEST(Rows, FollowTheLargerOfTwoSmoothingLengths) {
  Scatter scene(1);
  for (int k = 0; k < 2000; ++k) scene.add(scene.in_cube({}, 12), scene.log_between(0.2, 3));
  NeighborList list({.radii = Radii::larger});
  list.update(scene.balls);
  std::vector<Pair> expected = pairs_by_definition(scene.balls);
  const Balls& b = scene.balls;
  std::erase_if(expected, [&](Pair p) {
    return std::hypot(b.x[p.j] - b.x[p.i], b.y[p.j] - b.y[p.i], b.z[p.j] - b.z[p.i]) >
           std::max(b.radius[p.i], b.radius[p.j]);
  });
  EXPECT_TRUE(same_pairs(listed(list), expected));
}

TEST(Rows, ASetThatHasNotMovedIsNotBinnedAgain) {
  Scatter fluid(1);
  Scatter boundary(2);
  for (int k = 0; k < 3000; ++k) fluid.add(fluid.in_cube({}, 10), 0.5);
  for (int k = 0; k < 9000; ++k) boundary.add(boundary.in_cube({}, 30), 0.5);
  const SearchOptions search{.domain = {.period = {0, 30, 0}}};
  NeighborList list({.search = search});
  NeighborList other_way({.search = search});
  for (int step = 0; step < 8; ++step) {
    for (double& x : fluid.balls.x) x += 3;
    if (step == 6) fluid.balls.radius[7] = 9;
    list.update_between(fluid.balls, boundary.balls);
    other_way.update_between(boundary.balls, fluid.balls);
    EXPECT_TRUE(same_pairs(listed(list), find_pairs_between(fluid.balls, boundary.balls, search)));
    EXPECT_TRUE(same_pairs(listed(other_way), find_pairs_between(boundary.balls, fluid.balls, search)));
    EXPECT_EQ(list.stats().binned_balls, step == 0 || step == 6 ? 12'000U : 3000U) << step;
    EXPECT_EQ(other_way.stats().binned_balls, step == 0 ? 12'000U : 3000U) << step;
  }
}

TEST(Rows, NoCliffTakesManyTests) {
  for (const Cliff& cliff : cliffs(6000)) {
    NeighborList list({.search = cliff.options});
    cliff.second.size() > 0 ? list.update_between(cliff.first, cliff.second) : list.update(cliff.first);
    EXPECT_TRUE(same_pairs(listed(list), cliff.expected())) << cliff.name;
    EXPECT_LT(list.stats().pair_tests, 400 * cliff.first.size()) << cliff.name;
  }
}

TEST(Rows, ASquareThatUnderflowsMakesNoPairSure) {
  const std::vector<double> zero{0};
  const std::vector<double> x{1.5};
  // Some cutoff among these leaves the floats no depth at all.
  for (double cutoff = 1.499997; cutoff < 1.499998; cutoff += 2e-8) {
    NeighborList list({.cutoff = cutoff});
    list.update_between(BallView::from_points(zero, 0.0, 0.0), BallView::from_points(x, 1e-30, 0.0));
    EXPECT_TRUE(list.rows().empty());
  }
  EXPECT_THROW(NeighborList().update(BallView::from_points(x, 0.0, 0.0)), Error);
}

TEST(Rows, TooManyAreRefusedBeforeAllAreCounted) {
  const std::vector<double> zeros(300'000);
  NeighborList list({.search = {.max_pairs = 1'000'000}});
  EXPECT_THROW(list.update({zeros, 0, 0, 1}), Error);
  EXPECT_EQ(list.size(), 0U);
  EXPECT_TRUE(list.update({Column(zeros.data(), 3), 0, 0, 1}));
  EXPECT_EQ(list.rows().size(), 3U);
}

}  // namespace
}  // namespace carom::test
