#pragma once

#include <map>

#include "carom/octree.hpp"
#include "scatter.hpp"

namespace carom::test {

/// What a visit of all cubes shows.
struct Census {
  std::size_t cubes = 0;
  std::size_t listings = 0;
  std::size_t longest_list = 0;
  int depth = 0;
  OctreeCube root;

  explicit Census(const Octree& tree) {
    tree.visit_cubes([&](const OctreeCube& cube) {
      if (cubes++ == 0) root = {cube.bounds, 0, cube.children};
      listings += cube.balls.size();
      longest_list = std::max(longest_list, cube.balls.size());
      depth = std::max(depth, cube.depth);
    });
  }
};

/// A plain record of the balls that a tree should hold.
class Ledger {
 public:
  std::map<Id, Sphere> balls;

  std::vector<IdPair> pairs(const OctreeOptions& options) const {
    Scatter rows(0);
    std::vector<Id> ids;
    for (const auto& [id, ball] : balls) {
      rows.add(ball.center, ball.radius);
      ids.push_back(id);
    }
    std::vector<IdPair> found;
    for (const auto [i, j] :
         pairs_by_definition(rows.balls, {.strict = options.strict, .margin = options.margin})) {
      found.push_back({ids[i], ids[j]});
    }
    return found;
  }

  /// Cubes nest within the depth limit, list only balls that reach them, and leave no part of a ball out.
  void expect_sound(const Octree& tree) const {
    ASSERT_EQ(tree.size(), balls.size());
    std::vector<Box> path;
    std::map<Id, std::vector<Box>> homes;
    tree.visit_cubes([&](const OctreeCube& cube) {
      EXPECT_LE(cube.depth, tree.options().max_depth);
      path.resize(cube.depth);
      EXPECT_TRUE(path.empty() ||
                  (inside(cube.bounds.min, path.back()) && inside(cube.bounds.max, path.back())));
      path.push_back(cube.bounds);
      EXPECT_EQ(std::ranges::adjacent_find(cube.balls, std::greater_equal()), cube.balls.end());
      for (const Id id : cube.balls) homes[id].push_back(cube.bounds);
    });
    ASSERT_EQ(homes.size(), balls.size());
    for (const auto& [id, ball] : balls) expect_housed(ball, homes[id], tree.options().margin);
  }

 private:
  static bool inside(Vec3 p, const Box& box, double slack = 0) {
    return std::ranges::all_of(
        std::array{0, 1, 2}, [&](int k) { return box.min[k] <= p[k] + slack && p[k] - slack <= box.max[k]; });
  }

  static void expect_housed(const Sphere& ball, const std::vector<Box>& homes, double margin) {
    EXPECT_LE(homes.size(), 27U);
    for (const Box& home : homes)
      EXPECT_TRUE(inside(ball.center, home, 1.001 * ball.radius + margin + 1e-150));
    for (int corner = 0; corner < 8; ++corner) {
      Vec3 point = ball.center;
      for (int axis = 0; axis < 3; ++axis)
        point[axis] += (corner >> axis & 1) != 0 ? ball.radius : -ball.radius;
      EXPECT_TRUE(std::ranges::any_of(homes, [&](const Box& home) { return inside(point, home); }));
    }
  }
};

}  // namespace carom::test
