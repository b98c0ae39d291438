#include <gtest/gtest.h>

#include "carom/detector.hpp"
#include "carom/octree.hpp"
#include "ledger.hpp"

namespace carom::test {
namespace {

/// Adds a small ball near each corner of the cube from 0 to 8, or of its floor.
Octree tree_of_corners(Id count) {
  Octree tree({.split_above = 3, .merge_below = 3});
  for (Id k = 0; k < count; ++k) {
    tree.insert(k, {{1.0 + 6.0 * (k & 1U), 1.0 + 3.0 * (k & 2U), 1.0 + 1.5 * (k & 4U)}, 0.25});
  }
  return tree;
}

/// The pair tests for each row, once the pairs are seen to be as many as the hash finds.
template <class View>
double tests_per_row(const View& view) {
  Detector detector({.method = Method::octree});
  EXPECT_EQ(detector.count(view), Detector().count(view));
  return static_cast<double>(detector.stats().pair_tests) / static_cast<double>(view.size());
}

TEST(OctreeCubes, SplitIntoEightPastTheThreshold) {
  EXPECT_EQ(Census(tree_of_corners(3)).cubes, 1U);
  const Census census(tree_of_corners(8));
  EXPECT_EQ(census.root.bounds, (Box{{0, 0, 0}, {8, 8, 8}}));
  EXPECT_EQ(census.cubes, 9U);
  EXPECT_EQ(census.longest_list, 1U);
}

TEST(OctreeCubes, SplitIntoFourWhenTheInputIsFlat) { EXPECT_EQ(Census(tree_of_corners(4)).root.children, 4); }

TEST(OctreeCubes, MergeWhenBallsLeave) {
  Octree tree = tree_of_corners(8);
  for (Id id = 0; id < 5; ++id) tree.remove(id);
  EXPECT_EQ(Census(tree).cubes, 9U);
  tree.remove(5);
  EXPECT_EQ(Census(tree).cubes, 1U);
}

TEST(OctreeCubes, EachHoldABallThatStraddlesThem) {
  Octree tree = tree_of_corners(8);
  tree.insert(10, {{4, 4, 4}, 0.5});
  tree.insert(11, {{4, 4, 4.25}, 0.5});
  EXPECT_EQ(Census(tree).listings, 8U + 2 * 8);
  EXPECT_EQ(tree.pairs(), (std::vector<IdPair>{{10, 11}}));
}

TEST(OctreeCubes, GrowByOneLevelForAStrayAndShrinkWhenItLeaves) {
  Octree tree = tree_of_corners(8);
  tree.insert(10, {{1e150, 1, 1}, 1e-3});
  EXPECT_GT(Census(tree).root.bounds.max.x, 1e150);
  EXPECT_EQ(Census(tree).depth, 2);
  tree.remove(10);
  EXPECT_EQ(Census(tree).root.bounds, (Box{{0, 0, 0}, {8, 8, 8}}));
}

TEST(OctreeCubes, LeaveCoincidentBallsTogetherUntilTheyPart) {
  Scatter scene(1);
  Octree tree;
  constexpr Id kCount = 20'000;
  for (Id id = 0; id < kCount; ++id) tree.insert(id, {{1, 2, 4}, id % 2 == 0 ? 0 : 0.5});
  EXPECT_EQ(Census(tree).cubes, 1U);
  for (Id id = kCount; id-- > 0;) tree.move(id, scene.in_cube({}, 100));
  for (Id id = 0; id < kCount; ++id) tree.move(id, scene.in_cube({}, 100));
  EXPECT_LE(Census(tree).longest_list, 64U);
}

TEST(OctreeCubes, TakeLinearMemoryWithGiantsAmongSmallBalls) {
  Scatter scene(2);
  scene.add_cloud(10'000, {}, 0.5);
  for (int k = 0; k < 10'000; ++k) scene.add(scene.in_cube({}, 25), scene.log_between(5, 1e6));
  const Census census{Octree(scene.balls)};
  EXPECT_LE(census.listings, 8 * scene.balls.size());
  EXPECT_LE(census.cubes, scene.balls.size());
}

TEST(OctreeCost, StraysAndAGiantLeaveItLinear) {
  Scatter scene(3);
  scene.add_cloud(20'000, {-9, -9, -9}, 0.5);
  for (int power = 3; power <= 149; ++power) scene.add(scene.in_cube({}, std::pow(-10.0, power)), 0.5);
  scene.add({}, 1e150);
  for (int k = 0; k < 20'000; ++k) scene.add({1e150, scene.between(0, 200), scene.between(0, 200)}, 0.5);
  EXPECT_LT(tests_per_row(BallView(scene.balls)), 200);
}

TEST(OctreeCost, LongThinBoxesAreNotAllTestedWithEachOther) {
  Scatter scene(4);
  std::vector<Box> rods(20'000);
  for (Box& rod : rods) {
    const Vec3 start = scene.in_cube({}, 300);
    rod = {start, {start.x + 500, start.y + 1, start.z + 1}};
  }
  EXPECT_LT(tests_per_row(BoxView(rods)), 200);
}

}  // namespace
}  // namespace carom::test
