#include "carom/neighbor_list.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "carom/detector.hpp"
#include "carom/error.hpp"
#include "carom/generate.hpp"
#include "pair_lists.hpp"
#include "scatter.hpp"

namespace carom::test {
namespace {

void change_at_random(Scatter& scene) {
  Balls& balls = scene.balls;
  for (auto* column : {&balls.x, &balls.y, &balls.z}) {
    for (double& coordinate : *column) coordinate += scene.between(-0.02, 0.02);
  }
  const std::size_t row = scene.below(balls.size());
  const std::size_t event = scene.below(40);
  if (event == 0) balls.x[row] = scene.between(0, 12);
  if (event == 1) scene.add(scene.in_cube({}, 12), 0.5);
  if (event < 12) balls.radius[row] = std::min(1.0, balls.radius[row] + scene.between(0, 0.3));
  if (event != 2) return;
  for (auto* column : {&balls.x, &balls.y, &balls.z, &balls.radius}) column->erase(column->begin() + row);
}

TEST(NeighborList, NeverMissesAPairAsBallsMoveJumpGrowAppearAndVanish) {
  for (const Domain& domain : {Domain{}, Domain{.period = {12, 12, 0}, .xy = 3}}) {
    Scatter scene(1);
    for (int k = 0; k < 300; ++k) scene.add(scene.in_cube({}, 12), 0.5);
    const SearchOptions search{.margin = 0.05, .domain = domain};
    NeighborList list({.skin = 0.5, .search = search});
    int rebuilds = 0;
    for (int step = 0; step < 200; ++step) {
      change_at_random(scene);
      rebuilds += list.update(scene.balls) ? 1 : 0;
      ASSERT_TRUE(std::ranges::includes(listed(list), pairs_by_definition(scene.balls, search))) << step;
    }
    EXPECT_LT(rebuilds, 80);
  }
}

TEST(NeighborList, RebuildsJustBeforeTwoBallsCanCloseTheSkin) {
  std::vector<double> x{0, 1.5 + 1e-9};
  NeighborList list({.skin = 0.5});
  EXPECT_TRUE(list.update({x, 0, 0, 0.5}));
  EXPECT_TRUE(list.neighbors(0).empty());
  x = {0.249, 1.251};
  EXPECT_FALSE(list.update({x, 0, 0, 0.5}));
  EXPECT_TRUE(list.update({x, 0, 0, 0.502}));
  EXPECT_EQ(list.neighbors(0).size(), 1U);
}

TEST(NeighborList, WrappingIntoASmallCellNeedsNoRebuild) {
  std::vector<double> x{2.875, 0.5};
  NeighborList list({.skin = 5, .search = {.domain = {.period = {3, 0, 0}}}});
  list.update({x, 0, 0, 0.5});
  EXPECT_LT(list.skin(), 0.5);
  x[0] = 0;
  EXPECT_FALSE(list.update({x, 0, 0, 0.5}));
  EXPECT_EQ(list.offset({2.875, 0, 0}, {0.5, 1, 0}), (Vec3{0.625, 1, 0}));
}

TEST(NeighborList, FollowsGroupsAndRefusesBadBalls) {
  std::vector<double> x{0, 1};
  std::vector<std::uint32_t> mask{0, 1};
  NeighborList list({.skin = 1});
  list.update(BallView(x, 0, 0, 0.5).with({.mask = mask}));
  EXPECT_TRUE(list.rows().empty());
  mask[0] = 1;
  list.update(BallView(x, 0, 0, 0.5).with({.mask = mask}));
  EXPECT_EQ(list.rows().size(), 1U);
  x[1] = std::nan("");
  EXPECT_THROW(list.update(BallView(x, 0, 0, 0.5).with({.mask = mask})), Error);
  EXPECT_EQ(list.size(), 0U);
}

TEST(SpatialOrder, IsAPermutationThatBringsPartnersClose) {
  for (const char* name : {"uniform", "strays", "clusters", "sheet"}) {
    const Balls balls = generate(name, 20'000);
    const std::vector<Row> order = spatial_order(balls);
    std::vector<int> place(balls.size(), -1);
    for (std::size_t k = 0; k < order.size(); ++k) place.at(order[k]) = static_cast<int>(k);
    EXPECT_EQ(std::ranges::count(place, -1), 0);
    const std::vector<Pair> pairs = find_pairs(balls);
    const auto close =
        std::ranges::count_if(pairs, [&](Pair p) { return std::abs(place[p.i] - place[p.j]) < 256; });
    EXPECT_GT(close, std::ssize(pairs) * 2 / 3) << name;
  }
}

}  // namespace
}  // namespace carom::test
