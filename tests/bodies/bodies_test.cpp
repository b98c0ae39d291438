#include "carom/bodies.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "error_message.hpp"

namespace carom::test {
namespace {

TEST(Bodies, MayBeEmpty) {
  Bodies none;
  none.insert(1, {Sphere{{}, 1}});
  none.remove(1);
  EXPECT_EQ(none.size(), 0U);
  EXPECT_TRUE(none.pairs().empty());
  EXPECT_FALSE(none.first_hit(Ray{{}, {1, 0, 0}}));
}

TEST(Bodies, FitTheirHullsToTheirPoses) {
  Bodies one;
  one.insert(1, {Box{{0, 0, 0}, {4, 1, 1}}, Sphere{{5, 0, 0}, 1}});
  one.move(1, {{10, 0, 0}, {1e-200, 0, 0, 1e-200}});
  const Box expected{{9, 0, -1}, {11, 6, 1}};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    EXPECT_NEAR(one.hull(1).min[axis], expected.min[axis], 1e-11);
    EXPECT_NEAR(one.hull(1).max[axis], expected.max[axis], 1e-11);
  }
}

TEST(Bodies, RefuseBadInputAndLoseNothing) {
  Bodies one;
  const Pose pose{{1, 2, 3}};
  one.insert(7, {Sphere{{}, 1e149}}, pose);
  EXPECT_EQ(error_message([&] { one.insert(7, {Box{}}); }), "body 7: this id is already in use");
  EXPECT_EQ(error_message([&] { one.insert(8, {}); }), "body 8: there are no parts");
  EXPECT_EQ(error_message([&] { one.insert(8, {Box{}, Box{{1, 0, 0}, {}}}); }),
            "body 8: part 1: xmax is 0, which is below its xmin of 1");
  EXPECT_EQ(error_message([&] { one.move(7, {{}, {0, 0, 0, 0}}); }),
            "body 7: rotation is all zeros; no rotation is {1, 0, 0, 0}");
  EXPECT_TRUE(error_message([&] { one.move(7, {{0, NAN, 0}}); }).starts_with("body 7: position y is nan"));
  EXPECT_TRUE(error_message([&] { one.move(7, {{1e150, 0, 0}}); }).starts_with("body 7: hull: xmax is"));
  EXPECT_EQ(error_message([&] { one.remove(8); }), "there is no body 8");
  EXPECT_TRUE(error_message([] { Bodies({.margin = -1}).size(); }).starts_with("margin is -1"));

  EXPECT_EQ(one.size(), 1U);
  EXPECT_FALSE(one.contains(8));
  EXPECT_EQ(one.pose(7), pose);
  EXPECT_EQ(one.parts(7).size(), 1U);
}

}  // namespace
}  // namespace carom::test
