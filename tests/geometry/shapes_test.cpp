#include "carom/shapes.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "error_message.hpp"
#include "geometry/vec3_math.hpp"
#include "scatter.hpp"

namespace carom::test {
namespace {

TEST(Shapes, NameTheAxisThatSeparatesTwoBoxes) {
  const Box a{{0, 0, 0}, {2, 2, 2}};
  const Box b{{1.5, 1, 2.5}, {3, 3, 4}};
  EXPECT_FALSE(touch(a, b));
  EXPECT_EQ(separating_axis(a, b), 2U);
  EXPECT_EQ(separating_axis(b, a), 2U);
  EXPECT_EQ(separating_axis(a, b, {.margin = 0.5}), std::nullopt);
  EXPECT_EQ(separating_axis(a, {{-3, 5, 0}, {-1, 6, 1}}), 0U);
}

TEST(Shapes, CountTouchingUnlessStrict) {
  const Box box{{0, 0, 0}, {1, 1, 1}};
  const auto expect_bare_touch = [](const auto& a, const auto& b) {
    EXPECT_TRUE(touch(a, b));
    EXPECT_TRUE(touch(b, a));
    EXPECT_FALSE(touch(a, b, {.strict = true}));
    EXPECT_TRUE(touch(a, b, {.strict = true, .margin = 1e-9}));
  };
  expect_bare_touch(box, Box{{1, 1, 1}, {2, 2, 2}});
  expect_bare_touch(box, Sphere{{2, 3, 3}, 3});
  expect_bare_touch(Sphere{{0, 0, 0}, 2}, Sphere{{3, 4, 0}, 3});
}

TEST(Shapes, TestABallAgainstABoxAndNotItsBounds) {
  const Box box{{0, 0, 0}, {1, 1, 1}};
  EXPECT_FALSE(touch(box, Sphere{{1.9, 1.9, 0.5}, 1}));
  EXPECT_TRUE(touch(box, Sphere{{1.7, 1.7, 0.5}, 1}));
  EXPECT_TRUE(touch(box, Sphere{{0.5, 0.5, 0.5}, 0}));
}

TEST(Shapes, RefuseNumbersOutOfRange) {
  EXPECT_EQ(error_message([] { touch(Box{}, Sphere{{}, -1}); }),
            "second shape: radius is -1; it must be finite, not negative and at most 1e150");
  EXPECT_EQ(error_message([] { touch(Box{{0, 2, 0}, {1, 1, 1}}, Box{}); }),
            "first shape: ymax is 1, which is below its ymin of 2");
  EXPECT_EQ(error_message([] { bounding_box({}); }), "there are no points to bound");
  EXPECT_EQ(error_message([] { bounding_ball(std::vector<Vec3>{{}, {0, NAN, 0}}); }),
            "point 1: y is nan; it must be finite and at most 1e150 in size");
}

TEST(Bounds, NeverLeaveAPointOut) {
  Scatter scatter(1);
  for (int trial = 0; trial < 3000; ++trial) {
    const double size = scatter.log_between(1e-200, 1e130);
    const Vec3 center = size * scatter.log_between(1e-3, 1e17) * scatter.direction();
    std::vector<Vec3> points(1 + scatter.below(20));
    for (Vec3& point : points) point = center + size * scatter.direction();

    const Box box = bounding_box(points);
    const Sphere ball = bounding_ball(points);
    for (const Vec3& point : points) {
      ASSERT_TRUE(touch(box, Box{point, point}));
      ASSERT_TRUE(touch(ball, Sphere{point, 0})) << "trial " << trial;
    }
  }
}

TEST(Bounds, AreTight) {
  const std::vector<float> x{1, -1, 0, 0};
  const std::vector<float> y{0, 0, 1, -1};
  EXPECT_EQ(bounding_box(x, y, 5.0), (Box{{-1, -1, 5}, {1, 1, 5}}));
  EXPECT_EQ(bounding_ball(x, y, 5.0), (Sphere{{0, 0, 5}, 1}));

  // The least ball about half a unit sphere has radius 1; the one about its box's middle has 1.118.
  Scatter scatter(2);
  std::vector<Vec3> dome(5000);
  for (Vec3& point : dome) {
    point = scatter.direction();
    point.z = std::abs(point.z);
  }
  EXPECT_LT(bounding_ball(dome).radius, 1.05);
}

}  // namespace
}  // namespace carom::test
