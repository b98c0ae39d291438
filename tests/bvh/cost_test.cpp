#include <gtest/gtest.h>

#include "bvh/every_shape.hpp"
#include "bvh/shape_set.hpp"

namespace carom::test {
namespace {

template <class Shape>
bvh::Tree<Shape> tree_of(const std::vector<Shape>& shapes) {
  return {shapes.size(), [&](std::size_t row) { return shapes[row]; }, parallel::Team()};
}

/// How many shapes the walks hand on, for the nearest to `start` and the first hit on the way to `end`.
template <class Shape>
std::size_t offers_between(const bvh::Tree<Shape>& tree, Vec3 start, Vec3 end) {
  std::size_t offers = 0;
  const auto receiver_for = [&](auto& query) {
    return [&](std::span<const bvh::Slot> slots) {
      bvh::offer_all(
          query, slots, [&](bvh::Slot slot) { return tree.rows()[slot]; },
          [&](bvh::Slot slot) { return tree.shape(slot); });
      offers += slots.size();
      return query.worst_score();
    };
  };
  std::vector<NearBall> near;
  query::Nearest nearest(start, 1, DistanceTo::surface, kAnyDistance, near);
  bvh::walk_outward(tree.walk(HUGE_VAL, 1, receiver_for(nearest)), start, DistanceTo::surface);
  const auto accept_all = [](Id) { return true; };
  query::FirstHit first({{start, 0}, end - start, 2}, accept_all, false);
  bvh::walk_along(tree.walk(2, 1, receiver_for(first)), first.flight());
  return offers;
}

TEST(BvhCost, IsSmallWhateverTheScalesOfASceneAndTheDistanceOfAQuery) {
  Scatter random(1);
  const Vec3 far{1e13, -3e12, 2e12};
  std::vector<Box> boxes{
      grown({}, 1e-3), grown({{1e100, 0, 0}, {1e100, 0, 0}}, 1), {{-1e30, -1e30, -60}, {1e30, 1e30, -50}}};
  for (int k = 0; k < 40'000; ++k) {
    const Vec3 center = random.in_cube(k % 2 == 0 ? Vec3{} : far, 40);
    boxes.push_back(grown({center, center}, 0.4));
  }
  const auto tree = tree_of(boxes);
  for (const Vec3 corner : {Vec3{}, far}) {
    for (const double distance : {0.0, 100.0, 1e9}) {
      const Vec3 inside = random.in_cube(corner, 40);
      EXPECT_LT(offers_between(tree, inside + distance * Vec3{0.1, 0.2, 1}, random.in_cube(corner, 40)), 100U)
          << distance;
    }
  }
}

TEST(BvhCost, IsSmallAmongLongTrianglesHoweverTheyAreTurned) {
  for (const Vec3 end : {Vec3{0, 0, 160}, Vec3{92, 92, 92}}) {
    for (const double end_radius : {12.0, 100.0}) {
      const std::vector<Triangle> triangles = tube(end, 12, end_radius, 3600);
      const auto tree = tree_of(triangles);
      std::size_t offers = 0;
      for (std::size_t k = 0; k < triangles.size(); k += 72) {
        const Vec3 on_wall = center_of(triangles[k]);
        tree.for_each_near({on_wall, on_wall}, 0.05, [&](Row) { ++offers; });
      }
      EXPECT_LT(offers, 100 * 60U) << end.x << " " << end_radius;
    }
  }
}

TEST(BvhCost, InMemoryIsSmallForAMeshOfRectangles) {
  std::vector<Triangle> triangles;
  for (int k = 0; k < 100 * 100; ++k) {
    const Vec3 corner{k % 100 * 1.0, std::floor(k / 100.0), 0};
    triangles.push_back({corner, corner + Vec3{1, 0, 0}, corner + Vec3{1, 1, 0.5}});
    triangles.push_back({corner, corner + Vec3{1, 1, 0.5}, corner + Vec3{0, 1, 0.5}});
  }
  const auto tree = tree_of(triangles);
  EXPECT_LT(tree.hierarchy().nodes.size(), triangles.size() / 12);
  EXPECT_EQ(tree.hierarchy().frames.size(), 1U);
}

TEST(BvhCost, InDepthIsSmallAmongStraysOfEveryDistance) {
  Scatter random(2);
  std::vector<Sphere> balls(10'000);
  for (Sphere& ball : balls) ball = {random.in_cube({}, 40), 0.5};
  for (int k = 0; k < 100; ++k) balls[100 * k].center.x *= std::pow(10.0, k);
  EXPECT_LT(tree_of(balls).hierarchy().levels.size(), 26U);
}

TEST(BvhCost, InMemoryIsLinearAlsoForShapesThatNoCurveCanPart) {
  std::vector<Sphere> balls(20'000);
  for (std::size_t k = 0; k < 1000; ++k) balls[k].center.x = std::scalbn(1.0, static_cast<int>(k) - 505);
  const auto tree = tree_of(balls);
  EXPECT_LT(tree.hierarchy().nodes.size(), balls.size() / 25);
}

}  // namespace
}  // namespace carom::test
