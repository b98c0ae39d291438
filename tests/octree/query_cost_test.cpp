#include <gtest/gtest.h>

#include "octree/walk.hpp"
#include "query/kinds.hpp"
#include "scatter.hpp"

namespace carom::test {
namespace {

constexpr std::size_t kBallsToQuery = 40'000;

/// The balls lie about the origin. Each query starts among them or, at a slant, well above them.
void expect_queries_to_see_few(const Balls& balls) {
  const ContactRule& rule = kPlainRule;
  octree::BallTree tree;
  tree.assign(balls, {}, rule);
  const auto expect_few = [](std::size_t offers) { EXPECT_LT(offers, kBallsToQuery / 20); };
  for (const Vec3 start : {Vec3{1, 2, 0}, Vec3{-90, 70, 100}}) {
    const Sweep sweep{{start, 0.3}, Vec3{3, 1, 0} - start, 1e9};
    const auto accept_all = [](Id) { return true; };
    std::vector<Id> ids;
    std::vector<NearBall> near;
    std::vector<BallHit> hits;
    query::Overlap ball(Sphere{start, 2}, rule, ids);
    query::Overlap box(grown(Box{start, start}, 2), rule, ids);
    query::FirstHit first(sweep, accept_all, false);
    query::Nearest nearest(start, 10, DistanceTo::surface, kAnyDistance, near);
    query::AllHits all(sweep, hits);
    expect_few(walk_all(tree, ball));
    expect_few(walk_all(tree, box));
    expect_few(walk_best_first(tree, first));
    expect_few(walk_best_first(tree, nearest));
    EXPECT_LT(walk_all(tree, all), kBallsToQuery / 10);
    nearest.finish();
    EXPECT_EQ(near.size(), 10U);
  }
}

TEST(OctreeQueryCost, IsSmallInACloudWithAFarStray) {
  Scatter random(1);
  random.add_cloud(kBallsToQuery, {-20, -20, -20}, 0.5);
  random.add({1e100, -1e90, 1e80}, 1);
  expect_queries_to_see_few(random.balls);
}

TEST(OctreeQueryCost, IsSmallInAFlatSceneAlsoFromAbove) {
  Scatter random(2);
  for (std::size_t k = 0; k < kBallsToQuery; ++k)
    random.add({random.between(-120, 120), random.between(-120, 120), 0}, 0.5);
  expect_queries_to_see_few(random.balls);
}

}  // namespace
}  // namespace carom::test
