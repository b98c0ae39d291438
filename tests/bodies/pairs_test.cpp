#include <gtest/gtest.h>

#include "crowd.hpp"
#include "error_message.hpp"

namespace carom::test {
namespace {

std::vector<PartPair> every_part_against_every_other(const Crowd& crowd, const SearchOptions& options) {
  std::vector<PartPair> pairs;
  for (const auto& [first, a] : crowd.plain) {
    for (const auto& [second, b] : crowd.plain) {
      for (std::size_t k = 0; first < second && k < 9; ++k)
        if (bodies::parts_touch(options, a, k / 3, b, k % 3)) pairs.push_back({first, second, k / 3, k % 3});
    }
  }
  return pairs;
}

TEST(BodyPairs, AgreeWithBruteForce) {
  for (const Vec3 corner : kCrowdCorners) {
    for (const SearchOptions& options : {SearchOptions{.threads = 1},
                                         {.strict = true, .threads = 3},
                                         {.margin = 0.7},
                                         {.method = Method::brute}}) {
      Crowd crowd(options, corner, 14);
      const auto expected = every_part_against_every_other(crowd, options);
      EXPECT_GT(expected.size(), 100U);
      EXPECT_TRUE(crowd.bodies.pairs() == expected);
    }
  }
}

Vec3 seen_from(const Pose& pose, Vec3 point) {
  const Quaternion& q = pose.rotation;
  return placed({{}, {-q.w, q.x, q.y, q.z}}, point - pose.position);
}

/// Two convex solids meet exactly when an edge of one meets the other.
bool an_edge_enters(const Box& a, const Pose& a_pose, const Box& b, const Pose& b_pose) {
  const auto corner = [&](unsigned k) {
    const Vec3 point{((k & 1U) != 0 ? a.max : a.min).x, ((k & 2U) != 0 ? a.max : a.min).y,
                     ((k & 4U) != 0 ? a.max : a.min).z};
    return seen_from(b_pose, placed(a_pose, point));
  };
  for (unsigned k = 0; k < 8; ++k)
    for (const unsigned bit : {1U, 2U, 4U})
      if ((k & bit) == 0 && first_hit(segment(corner(k), corner(k | bit)), b)) return true;
  return false;
}

bool bodies_touch(const Part& a, const Pose& a_pose, const Part& b, const Pose& b_pose,
                  SearchOptions options = {}) {
  options.method = Method::brute;
  Bodies two(options);
  two.insert(0, {a}, a_pose);
  two.insert(1, {b}, b_pose);
  return !two.pairs().empty();
}

TEST(BodyPairs, TestARotatedBoxAsTheTrueOrientedBox) {
  Scatter scatter(6);
  int touching = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const Box a = random_box(scatter);
    const Box b = random_box(scatter);
    const Pose a_pose = random_pose(scatter, {}, 1);
    Pose b_pose = random_pose(scatter, {}, 1);
    if (trial % 4 == 0) b_pose.rotation = a_pose.rotation;
    const bool expected = an_edge_enters(a, a_pose, b, b_pose) || an_edge_enters(b, b_pose, a, a_pose);
    ASSERT_EQ(bodies_touch(a, a_pose, b, b_pose), expected) << "trial " << trial;
    touching += expected;

    const Sphere ball{b.min, 0.5};
    const bool near = touch(a, Sphere{seen_from(a_pose, placed(b_pose, ball.center)), ball.radius});
    ASSERT_EQ(bodies_touch(a, a_pose, ball, b_pose), near) << "trial " << trial;
    ASSERT_EQ(bodies_touch(ball, b_pose, a, a_pose), near) << "trial " << trial;
  }
  EXPECT_GT(touching, 300);
}

TEST(BodyPairs, HonorStrictAndMarginAfterAQuarterTurn) {
  const Box bar{{0, 0, 0}, {4, 1, 1}};
  const Pose upright{{}, {1, 0, 0, 1}};
  for (const Part& other : {Part{Box{{-1, 0, 0}, {0, 1, 1}}}, Part{Sphere{{-0.5, 1, 0.5}, 1}}}) {
    EXPECT_TRUE(bodies_touch(bar, upright, other, {{0, 4, 0}}));
    EXPECT_FALSE(bodies_touch(bar, upright, other, {{0, 4, 0}}, {.strict = true}));
    EXPECT_TRUE(bodies_touch(bar, upright, other, {{0, 4.5, 0}}, {.margin = 0.5}));
    EXPECT_FALSE(bodies_touch(bar, upright, other, {{0, 4.5, 0}}, {.margin = 0.499}));
  }
}

TEST(BodyPairs, RefuseAListPastTheLimit) {
  Bodies two({.max_pairs = 3});
  for (const Id id : {0U, 1U}) two.insert(id, {Sphere{{}, 1}, Sphere{{}, 2}});
  EXPECT_EQ(error_message([&] { two.pairs(); }), "more than 3 pairs of parts touch; raise max_pairs");
}

}  // namespace
}  // namespace carom::test
