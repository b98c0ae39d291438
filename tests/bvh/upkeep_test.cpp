#include <gtest/gtest.h>

#include "bvh/every_shape.hpp"
#include "carom/generate.hpp"
#include "error_message.hpp"

namespace carom::test {
namespace {

template <class Shape>
void check_refits(Layout layout, const Domain& domain) {
  const bool is_open = domain == Domain{};
  ShapeTrial<Shape> trial(layout, 1, {}, is_open ? 1500 : 50);
  trial.every.options.domain = domain;
  trial.every.most_shift = is_open ? 0 : 3;
  Bvh tree = trial.every.tree();
  Scatter random(2);
  for (const double way : {1e-3, 0.1, 3.0, is_open ? 1e60 : 1e3}) {
    SCOPED_TRACE(way);
    for (Shape& shape : trial.every.shapes) {
      const Vec3 move =
          way * random.direction() + static_cast<double>(random.below(2)) * Vec3{domain.period.x, 0, 0};
      shape = moved(shape, [&](Vec3 point) { return point + move; });
      if constexpr (std::same_as<Shape, Sphere>) shape.radius *= random.between(0.9, 1);
    }
    const bool rebuilt = tree.refit(shapes_in(trial.every.shapes));
    if (layout == Layout::cloud && way < 0.01) {
      EXPECT_FALSE(rebuilt);
    }
    if (layout == Layout::cloud && way > 1 && is_open) {
      EXPECT_TRUE(rebuilt);
    }
    trial.check(tree, is_open ? 6 : 2);
  }
}

TEST(BvhRefit, AgreesWithBruteForceAfterMovesOfAnySize) {
  for (const Layout layout : {Layout::cloud, Layout::strays, Layout::coincident})
    check_refits<Sphere>(layout, {});
  check_refits<Box>(Layout::cloud, {});
  check_refits<Triangle>(Layout::slivers, {});
}

TEST(BvhRefit, KeepsItsTreeWhenShapesWrapAroundTheCell) {
  check_refits<Sphere>(Layout::cloud, {.period = {8, 9, 0}, .xy = 2});
  check_refits<Triangle>(Layout::cloud, {.period = {8, 0, 9}});
}

TEST(BvhRefit, ChangesNothingWhenItRefuses) {
  Balls balls = generate("uniform", 500);
  Bvh tree(balls);
  const std::vector<NearBall> before = tree.nearest(Vec3{}, 500);
  balls.x[0] += 1;
  balls.x[499] = std::nan("");
  EXPECT_TRUE(error_message([&] { tree.refit(balls); }).starts_with("ball 499: x is nan"));
  EXPECT_TRUE(
      error_message([&] { tree.refit(generate("uniform", 9)); }).starts_with("the tree holds 500 balls"));
  EXPECT_TRUE(
      error_message([&] { tree.refit(std::vector<Box>(500)); }).starts_with("the tree holds 500 balls"));
  EXPECT_EQ(tree.nearest(Vec3{}, 500), before);
}

TEST(BvhRefit, TakesTheIdsOfBallsThatHaveComeAndGone) {
  Balls balls{.x = {0, 5}, .y = {0, 0}, .z = {0, 0}, .radius = {1, 1}};
  balls.id = {10, 20};
  Bvh tree(balls);
  EXPECT_FALSE(tree.refit(balls));
  balls.id = {20, 30};
  EXPECT_TRUE(tree.refit(balls));
  EXPECT_EQ(tree.overlapping(Sphere{{5, 0, 0}, 1}), std::vector<Id>{30});
}

}  // namespace
}  // namespace carom::test
