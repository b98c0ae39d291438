#include <gtest/gtest.h>

#include "bvh/every_shape.hpp"

namespace carom::test {
namespace {

const Triangle kFloorTile{{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}}};

TEST(TriangleHits, AreWhereGeometrySays) {
  EXPECT_EQ(first_hit(Ray{{1, 1, 6}, {0, 0, -2}}, kFloorTile), (Hit{3, {1, 1, 0}, {0, 0, 1}}));
  EXPECT_EQ(first_hit(Ray{{1, 1, -6}, {0, 0, 2}}, kFloorTile), (Hit{3, {1, 1, 0}, {0, 0, -1}}));
  EXPECT_FALSE(first_hit(Ray{{1, 1, 6}, {0, 0, -2}, 2.9}, kFloorTile));
  EXPECT_FALSE(first_hit(Ray{{3, 3, 6}, {0, 0, -2}}, kFloorTile));
  EXPECT_EQ(first_hit(Ray{{-5, 1, 0}, {1, 0, 0}}, kFloorTile).value().time, 5);
  EXPECT_EQ(first_hit(Sweep{{{1, 1, 6}, 2}, {0, 0, -8}}, kFloorTile), (Hit{0.5, {1, 1, 0}, {0, 0, 1}}));
  // Past an edge and a corner, by 3 of a radius of 5.
  EXPECT_EQ(first_hit(Sweep{{{2, -3, 12}, 5}, {0, 0, -16}}, kFloorTile).value().time, 0.5);
  EXPECT_EQ(first_hit(Sweep{{{7, 0, 12}, 5}, {0, 0, -16}}, kFloorTile).value().time, 0.5);
  EXPECT_EQ(first_hit(Ray{{0, 0, 3}, {0, 0, -1}}, Triangle{}).value().time, 3);
}

TEST(TriangleHits, OfASweepAreWhereItsDistanceFirstFallsToTheRadius) {
  Scatter random(4);
  for (int k = 0; k < 2000; ++k) {
    const Triangle triangle{random.in_cube({}, 3), random.in_cube({}, 3), random.in_cube({}, 3)};
    const Vec3 start = Vec3{1.5, 1.5, 1.5} + 6 * random.direction();
    const Sweep sweep{{start, random.between(0.01, 1)}, random.in_cube({}, 3) - start, 2};
    const auto gap_at = [&](double time) {
      return closest_point(triangle, start + time * sweep.velocity).distance - sweep.ball.radius;
    };
    const auto hit = first_hit(sweep, triangle);
    for (int part = 0; part < 50; ++part) ASSERT_GT(gap_at((hit ? hit->time : 2) * part / 50), 0);
    if (!hit) continue;
    ASSERT_NEAR(gap_at(hit->time), 0, 1e-12);
    ASSERT_NEAR(closest_point(triangle, hit->point).distance, 0, 1e-12);
  }
}

TEST(TriangleHits, AreNeverLostBetweenTrianglesThatShareAnEdgeOrACorner) {
  Scatter random(1);
  for (const double far : {0.0, 1e9}) {
    // A closed double cone, whose corners are rounded anew for each distance from zero.
    std::vector<Triangle> shell = tube({30, 20, 10}, 3, 0, 97);
    for (std::size_t k = 0; k < 2 * 97UL; k += 2) shell[k + 1] = {shell[k][0], shell[k][1], {-9, -6, -3}};
    const auto placed = [&](Vec3 point) { return point + far * Vec3{1, -0.3, 0.7}; };
    for (Triangle& triangle : shell) triangle = moved(triangle, placed);
    const Bvh tree(shell);
    for (int k = 0; k < 5000; ++k) {
      const Triangle& aim = shell[random.below(shell.size())];
      const Vec3 corner = aim[k % 3];
      const Vec3 target = k % 4 == 0 ? corner : corner + random.between(0, 1) * (aim[(k + 1) % 3] - corner);
      const Vec3 start = placed(random.direction());
      ASSERT_TRUE(tree.any_hit(Ray{start, target - start})) << k;
      ASSERT_TRUE(tree.any_hit(Sweep{{start, k % 2 == 0 ? 1e-3 : 1e-14}, target - start, 2})) << k;
    }
  }
}

TEST(TriangleHits, LetARayThatSkipsWhatItLeavesBounceOn) {
  Scatter random(2);
  const Bvh tree(tube({100, 80, 60}, 5, 5, 30));
  for (int k = 0; k < 300; ++k) {
    const Vec3 way = random.direction();
    const auto hit = tree.first_hit(Ray{{50, 40, 30}, way});
    if (!hit) continue;
    const auto next =
        tree.first_hit(Ray{hit->point, way - 2 * dot(way, hit->normal) * hit->normal, HUGE_VAL, true});
    EXPECT_TRUE(!next || next->time > 1e-3);
  }
  EXPECT_FALSE(first_hit(Sweep{{{1, 1, 1}, 1}, {1, 0, 0}, 1, true}, kFloorTile));
}

TEST(TriangleTouch, OfABoxAgreesWithClippingTheTriangle) {
  Scatter random(3);
  int touches = 0;
  for (int k = 0; k < 5000; ++k) {
    const Triangle triangle{random.in_cube({}, 4), random.in_cube({}, 4), random.in_cube({}, 4)};
    const Vec3 corner = random.in_cube({}, 3);
    const Box box{corner, random.in_cube(corner, k % 10 == 0 ? 1e100 : 2)};
    std::vector<Vec3> polygon(triangle.begin(), triangle.end());
    for (std::size_t face = 0; face < 6; ++face) {
      const auto depth = [&](Vec3 p) {
        return face < 3 ? p[face] - box.min[face] : box.max[face - 3] - p[face - 3];
      };
      std::vector<Vec3> clipped;
      for (std::size_t at = 0; at < polygon.size(); ++at) {
        const Vec3 from = polygon[at];
        const Vec3 to = polygon[(at + 1) % polygon.size()];
        if (depth(from) >= 0) clipped.push_back(from);
        if (depth(from) * depth(to) < 0)
          clipped.push_back(from + depth(from) / (depth(from) - depth(to)) * (to - from));
      }
      polygon = clipped;
    }
    ASSERT_EQ(touch(box, triangle), !polygon.empty()) << k;
    touches += polygon.empty() ? 0 : 1;
  }
  EXPECT_GT(touches, 500);
  EXPECT_TRUE(touch(Box{{2, 2, -1}, {3, 3, 1}}, kFloorTile));
  EXPECT_FALSE(touch(Box{{2, 2, -1}, {3, 3, 1}}, kFloorTile, {.strict = true}));
  EXPECT_TRUE(touch(Sphere{{1, 1, 2}, 2}, kFloorTile));
  EXPECT_FALSE(touch(Sphere{{1, 1, 2}, 2}, kFloorTile, {.strict = true}));
}

TEST(TriangleHits, NoRaySlipsThroughTheSeamOfAPeriodicMesh) {
  for (const double side : {10.0, 0.1}) {
    const std::vector<Triangle> floor{{{{0, 0, 0}, {side, 0, 0}, {side, side, 0}}},
                                      {{{0, 0, 0}, {side, side, 0}, {0, side, 0}}}};
    const Bvh tree(floor, {.domain = Domain{{side, side, 0}}});
    Scatter random(3);
    for (int k = 0; k < 5000; ++k) {
      const Vec3 eye = side * Vec3{random.between(0, 1), random.between(0, 1), random.between(0.01, 1)};
      const Vec3 seam = side * Vec3{k % 7 - 3.0, random.between(0, 1), 0};
      ASSERT_TRUE(tree.any_hit(Ray{eye, seam - eye}));
    }
  }
}

TEST(TriangleHits, NoBallAsThinAsTheRoundingSlipsBetweenTwo) {
  Scatter random(4);
  for (int k = 0; k < 5000; ++k) {
    const Vec3 from = random.direction();
    const Vec3 to = random.direction();
    const Vec3 aside = cross(to - from, random.direction());
    const Vec3 aim = from + random.between(0.1, 0.9) * (to - from);
    const Vec3 eye = aim + cross(to - from, aside) + 0.3 * aside;
    const Sweep sweep{{eye, random.log_between(1e-18, 1e-15)}, aim - eye, 2};
    ASSERT_TRUE(first_hit(sweep, Triangle{from, to, aim + aside}) ||
                first_hit(sweep, Triangle{to, from, aim - aside}));
  }
}

TEST(TriangleHits, ASliverHasAFace) {
  const std::vector<Triangle> sliver{{{{0, 0, 0}, {2e7, 0, 0}, {0, 1, 0}}}};
  const Bvh tree(sliver);
  EXPECT_NEAR(tree.nearest(Vec3{10, 0.5, 0.05}, 1)[0].distance, 0.05, 1e-8);
  EXPECT_EQ(tree.nearest(Vec3{3e7, 0, 0}, 1)[0].distance, 1e7);
}

TEST(TriangleHits, APeriodicRayThatDriftsDoesNotRepeatItself) {
  const std::vector<Triangle> fence{{{{0, 1e-8, -1}, {0, 1, 0}, {0, 1e-8, 1}}}};
  const Bvh tree(fence, {.domain = Domain{{1, 0, 0}}});
  EXPECT_EQ(tree.first_hit(Ray{{0.5, 0, 0}, {1, 1e-10, 0}, 200}).value_or(BallHit{}).time, 100.5);
}

TEST(Hits, ImagesThatTieAndADurationOfMinusZeroAreInOrder) {
  const EveryShape<Sphere> every{{{{0, 0, 0}, 0.4}}, {}, {.domain = Domain{{1, 1, 1}}}, 3};
  const Sweep sweep{{{0.4, 0.45, 0.5}, 0.6}, {1, 0, 0}, -0.0};
  const std::vector<BallHit> hits = every.all_hits(sweep);
  ASSERT_EQ(hits.size(), 8U);
  EXPECT_EQ(every.tree().all_hits(sweep), hits);
  EXPECT_EQ(every.tree().first_hit(sweep), hits[0]);
}

}  // namespace
}  // namespace carom::test
