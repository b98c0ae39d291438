#include <gtest/gtest.h>

#include <thread>

#include "bvh/every_shape.hpp"
#include "carom/detector.hpp"
#include "carom/generate.hpp"
#include "carom/octree.hpp"
#include "error_message.hpp"
#include "hard_places.hpp"

namespace carom::test {
namespace {

template <class Shape>
class BvhOf : public testing::Test {
 protected:
  static void check_every_layout(double unit, Vec3 corner, const BvhOptions& options = {},
                                 std::size_t count = 400) {
    for (const Layout layout : kEveryLayout) {
      SCOPED_TRACE(testing::Message() << "layout " << static_cast<int>(layout) << ", unit " << unit);
      ShapeTrial<Shape> trial(layout, unit, corner, count);
      trial.every.options = options;
      for (std::size_t row = 0; row < count && options.strict; ++row)
        trial.every.ids.push_back(~Id{0} - row * 7919 % 100'003);
      trial.check(trial.every.tree(), 15);
    }
  }
};
using EveryKindOfShape = testing::Types<Sphere, Box, Triangle>;
TYPED_TEST_SUITE(BvhOf, EveryKindOfShape, testing::internal::DefaultNameGenerator);

TYPED_TEST(BvhOf, AgreesWithBruteForce) { this->check_every_layout(1, {-4, -4, -4}, {}, 2500); }

TYPED_TEST(BvhOf, FollowsItsIdsMarginAndStrictness) {
  this->check_every_layout(1, {}, {.strict = true, .margin = 0.5});
}

TYPED_TEST(BvhOf, AgreesWithBruteForceAtAnyScale) {
  for (const double unit : {1e-170, 1e-153, 1e110}) this->check_every_layout(unit, {}, {}, 200);
}

TYPED_TEST(BvhOf, AgreesWithBruteForceWhereShapesAreAFewUlpsWide) {
  this->check_every_layout(1, {0x1p52 - 4, -0x1p51 - 4, 0x1p50});
}

TYPED_TEST(BvhOf, AgreesWithEveryImageInAPeriodicDomain) {
  Scatter random(5);
  for (int round = 0; round < 8; ++round) {
    SCOPED_TRACE(round);
    ShapeTrial<TypeParam> trial(round % 2 == 0 ? Layout::cloud : Layout::lattice, 1, {-2, -3, -4},
                                round < 2 ? 3 : 40, round);
    Domain& domain = trial.every.options.domain;
    domain = round % 2 == 0 ? random_domain(random, 7, 12) : Domain{.period = {8, 6, round == 1 ? 0.0 : 8}};
    if (round == 4) domain.rotation = {0.8, 0.2, -0.4, 0.4};
    trial.every.most_shift = 3;
    const Bvh tree = trial.every.tree();
    trial.check(tree, 4);
  }
}

TEST(Bvh, FindsThePairsOfADetectorInAPeriodicDomain) {
  Scatter random(6);
  const SearchOptions search{.margin = 0.1, .domain = {.period = {9, 10, 11}, .xy = 4, .yz = -3}};
  for (int k = 0; k < 300; ++k) {
    random.add(random_image(random, random.in_cube({}, 9), search.domain, 1e4), 0.5);
    add_grazing_partner(random, 0.3, search.margin);
  }
  const BallView balls = random.balls;
  const Bvh tree(balls, {.margin = search.margin, .domain = search.domain});
  std::vector<Pair> pairs;
  for (Row i = 0; i < balls.size(); ++i) {
    for (const Id j : tree.overlapping(Sphere{balls.center(i), balls.radius()[i]}))
      if (j > i) pairs.push_back({i, static_cast<Row>(j)});
  }
  EXPECT_TRUE(same_pairs(pairs, pairs_by_definition(random.balls, search)));
}

TEST(Bvh, FollowsARayThroughAPeriodicDomainUntilItHitsOrCannot) {
  const std::vector<Sphere> one{{{5, 5, 0}, 0.5}};
  const Bvh tree(view_of(one), {.domain = {.period = {10, 10, 0}}});
  // It drifts into the ball's lane after a hundred periods.
  EXPECT_NEAR(tree.first_hit(Ray{{0, 3.5, 0}, {1, 1e-3, 0}}).value().time, 1005, 0.1);
  EXPECT_FALSE(tree.first_hit(Ray{{0, 3, 0}, {1, 0, 0}}));
  EXPECT_FALSE(tree.first_hit(Ray{{0, 3, 0}, {1, -1, 0}}));
  EXPECT_FALSE(tree.first_hit(Ray{{0, 3, 0}, {1, 1e-3, 1e-2}}));
  EXPECT_EQ(tree.all_hits(Ray{{0, 5, 0}, {1, 0, 0}, 100}).size(), 10U);
  EXPECT_EQ(tree.overlapping(Sphere{{}, 1e100}), std::vector<Id>{0});
  EXPECT_TRUE(error_message([&] {
                tree.all_hits(Ray{{0, 5, 0}, {1, 0, 0}});
              }).starts_with("it reaches more than 65536"));
}

template <class Item>
void expect_rows(const Answers<Item>& found, const std::vector<std::vector<Item>>& expected) {
  EXPECT_TRUE(std::ranges::equal(found, expected, std::ranges::equal));
  EXPECT_EQ(found.starts().back(), found.items().size());
}

TEST(Bvh, GivesTheOctreesAnswersInBatchesAndFromManyThreads) {
  Scatter random(3);
  const Balls scene = generate("graded", 20'000);
  const Octree octree(scene);
  std::vector<Vec3> points;
  std::vector<Sphere> balls;
  std::vector<Box> boxes;
  std::vector<Ray> rays;
  std::vector<Sweep> sweeps;
  for (Id id = 0; id < 1100; ++id) {
    const Vec3 point = points.emplace_back(octree.ball(id).center + random.direction());
    balls.push_back({point, 2});
    boxes.push_back({point, random.in_cube(point, 4)});
    rays.push_back({point, random.direction(), 9});
    sweeps.push_back({octree.ball(id), random.direction(), 3});
  }
  const auto check = [&](const Bvh& tree) {
    expect_rows(tree.overlapping(balls), octree.overlapping(balls));
    expect_rows(tree.overlapping(boxes), octree.overlapping(boxes));
    expect_rows(tree.all_hits(rays), octree.all_hits(rays));
    expect_rows(tree.all_hits(sweeps), octree.all_hits(sweeps));
    expect_rows(tree.nearest(points, 5), octree.nearest(points, 5));
    expect_rows(tree.nearest(points, 5, DistanceTo::center, 2),
                octree.nearest(points, 5, DistanceTo::center, 2));
    EXPECT_EQ(tree.first_hit(rays), octree.first_hit(rays));
    EXPECT_EQ(tree.any_hit(rays), octree.any_hit(rays));
    EXPECT_EQ(tree.first_hit(sweeps, std::not_equal_to<>()), octree.first_hit(sweeps, std::not_equal_to<>()));
  };
  const Bvh shared(scene, {.threads = 3});
  const std::jthread another([&] { check(shared); });
  check(shared);
}

TEST(Bvh, FindsNothingWhenEmpty) {
  const Bvh tree({.domain = {.period = {1, 1, 1}}});
  EXPECT_TRUE(tree.overlapping(Sphere{{}, 1}).empty());
  EXPECT_FALSE(tree.first_hit(Ray{{}, {1, 0.3, 0}}));
  EXPECT_TRUE(tree.nearest(std::vector<Vec3>(2000), 3)[1999].empty());
  EXPECT_EQ(Bvh(std::vector<Triangle>()).nearest(std::vector<Vec3>(), 3).size(), 0U);
}

TEST(Bvh, MeasuresToTheSurfaceOrCenterOfEachKindOfShape) {
  const Bvh boxes(std::vector<Box>{{{0, 0, 0}, {4, 6, 8}}});
  EXPECT_EQ(boxes.nearest({7, 10, 1}, 1)[0].distance, 5);
  EXPECT_EQ(boxes.nearest({2, 5, 4}, 1)[0].distance, -1);
  EXPECT_EQ(boxes.nearest({2, 5, 4}, 1, DistanceTo::center)[0].distance, 2);
  const Bvh triangles(std::vector<Triangle>{{{{0, 0, 0}, {6, 0, 0}, {0, 3, 0}}}});
  EXPECT_EQ(triangles.nearest({1, 1, -2}, 1)[0].distance, 2);
  EXPECT_EQ(triangles.nearest({1, -3, 4}, 1)[0].distance, 5);
  EXPECT_EQ(triangles.nearest({2, 1, 7}, 1, DistanceTo::center)[0].distance, 7);
}

TEST(Bvh, NamesWhatIsWrong) {
  const std::vector<Sphere> balls(3000);
  const Bvh tree(view_of(balls), {.max_pairs = 100'000});
  std::vector<Sphere> queries(2000);
  EXPECT_TRUE(
      error_message([&] { tree.overlapping(queries); }).starts_with("the answers hold more than 100000"));
  EXPECT_TRUE(
      error_message([&] { tree.nearest(std::vector<Vec3>(34), 5000); }).starts_with("the answers hold more"));
  queries[37].radius = queries[900].radius = -1;
  EXPECT_TRUE(error_message([&] { tree.overlapping(queries); }).starts_with("query 37: ball: radius is -1"));
  EXPECT_TRUE(
      error_message([&] { Bvh(view_of(queries), {.threads = 2}); }).starts_with("ball 37: radius is -1"));
  EXPECT_TRUE(error_message([&] {
                tree.nearest(Vec3{}, 1, DistanceTo::center, std::nan(""));
              }).starts_with("within is nan"));
  const std::vector<Triangle> triangles{{}, {{{}, {0, HUGE_VAL, 0}, {}}}};
  EXPECT_TRUE(error_message([&] { Bvh{triangles}; }).starts_with("triangle 1: corner y is inf"));
  EXPECT_EQ(error_message([] { Bvh(std::vector<Box>(3), std::vector<Id>{9, 2, 9}); }),
            "the id 9 is there twice");
  EXPECT_EQ(error_message([] { Bvh(std::vector<Box>(3), std::vector<Id>{9}); }),
            "there are 1 ids for 3 shapes");
}

}  // namespace
}  // namespace carom::test
