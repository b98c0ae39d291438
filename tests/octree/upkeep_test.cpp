#include <gtest/gtest.h>

#include "carom/octree.hpp"
#include "error_message.hpp"
#include "geometry/vec3_math.hpp"
#include "ledger.hpp"

namespace carom::test {
namespace {

/// Changes a tree and its ledger alike, at random.
class Churn {
 public:
  explicit Churn(std::uint64_t seed) : random_(seed), kind_(seed % 7), tree(random_options()) {}

  void change(bool growing) {
    const Id id = random_.below(300) * 0x10000000001;
    if (!ledger.balls.contains(id)) {
      if (growing) tree.insert(id, ledger.balls[id] = random_ball());
    } else if (random_.below(10) < (growing ? 1U : 7U)) {
      tree.remove(id);
      ledger.balls.erase(id);
    } else if (Sphere& ball = ledger.balls[id]; random_.below(3) == 0) {
      tree.replace(id, ball = random_ball());
    } else {
      tree.move(id, ball.center +=
                    random_.log_between(1e-3, 1) * std::min(ball.radius, 1e100) * Vec3{0.6, -0.8, 0});
    }
  }

 private:
  OctreeOptions random_options() {
    const int split_above = 1 + static_cast<int>(random_.below(12));
    return {.split_above = split_above,
            .merge_below = 1 + static_cast<int>(random_.below(split_above)),
            .max_depth = random_.below(3) == 0 ? static_cast<int>(random_.below(5)) : 1024,
            .strict = random_.below(2) == 0,
            .margin = random_.below(3) == 0 ? 0.25 : 0};
  }

  Sphere random_ball() {
    const Vec3 near = random_.in_cube({-5, -3, 1}, 12);
    const double scale = random_.log_between(1e-170, 1e148);
    switch (kind_) {
      case 0:
        return {near, 0.5};
      case 1:
        return {near, random_.log_between(1e-3, 10)};
      case 2:
        return {{near.x, near.y, random_.below(300) == 0 ? near.z : 7}, 0.3};
      case 3:
        return {{std::floor(near.x / 2), std::floor(near.y / 2), std::floor(near.z / 4)},
                0.5 * random_.below(2)};
      case 4:
        return {scale * near, scale * random_.between(0, 5)};
      case 5:
        return {random_.below(10) == 0 ? scale * near : near, random_.below(50) == 0 ? scale : 0.5};
      default:
        return {Vec3{0x1p53, -1e150, 1e9} + near, random_.between(0, 1)};
    }
  }

  Scatter random_;
  std::uint64_t kind_;

 public:
  Octree tree;
  Ledger ledger;
};

TEST(Octree, AgreesWithBruteForceAfterAnyChanges) {
  for (std::uint64_t seed = 0; seed < 84 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Churn churn(seed);
    for (int round = 0; round < 12 && !HasFailure(); ++round) {
      for (int k = 0; k < 250; ++k) churn.change(round % 6 < 3);
      churn.ledger.expect_sound(churn.tree);
      const std::vector<IdPair> pairs = churn.tree.pairs();
      EXPECT_TRUE(pairs == churn.ledger.pairs(churn.tree.options()));
      EXPECT_TRUE(std::ranges::includes(churn.tree.potential_pairs(), pairs));
    }
  }
}

TEST(Octree, FollowsBallsThatCreepAndSwell) {
  Scatter scene(8);
  Ledger ledger;
  Octree tree({.split_above = 6, .merge_below = 3});
  std::vector<Vec3> steps;
  for (Id id = 0; id < 300; ++id) {
    tree.insert(id, ledger.balls[id] = {scene.in_cube({1, 1, 1}, 6), scene.between(0, 0.2)});
    steps.push_back(scene.log_between(1e-3, 0.05) * scene.direction());
  }
  for (int frame = 1; frame <= 200 && !HasFailure(); ++frame) {
    for (auto& [id, ball] : ledger.balls)
      tree.replace(id, ball = {ball.center + steps[id], 1.008 * ball.radius});
    if (frame % 5 != 0) continue;
    ledger.expect_sound(tree);
    EXPECT_TRUE(tree.pairs() == ledger.pairs({})) << frame;
  }
  for (const auto& [id, ball] : ledger.balls) tree.remove(id);
  EXPECT_EQ(Census(tree).cubes, 0U);
}

TEST(Octree, PotentialPairsAreThoseWhoseBoxesMeet) {
  Octree tree;
  tree.insert(9, {{0, 0, 0}, 1});
  tree.insert(5, {{1.9, 1.9, 0}, 1});
  tree.insert(7, {{-1.5, 0, 0}, 1});
  EXPECT_EQ(tree.potential_pairs(), (std::vector<IdPair>{{5, 9}, {7, 9}}));
  EXPECT_EQ(tree.pairs(), (std::vector<IdPair>{{7, 9}}));
}

TEST(Octree, FindsTheBallsAtAWall) {
  Scatter scene(3);
  scene.add_cloud(3000, {-8, -8, -8}, 0.5);
  const Octree tree(scene.balls, {.margin = 0.125});
  for (int k = 0; k < 20; ++k) {
    const Plane plane{scene.in_cube({-5, -5, -5}, 10), k == 0 ? Vec3{0, 1, 0} : scene.direction()};
    std::vector<Id> expected;
    for (Id id = 0; id < tree.size(); ++id) {
      if (dot(tree.ball(id).center - plane.point, plane.normal) <= 0.625) expected.push_back(id);
    }
    EXPECT_EQ(tree.near_wall({plane.point, 3 * plane.normal}), expected);
  }
}

TEST(Octree, RefusesBadChangesAndLosesNothing) {
  Octree tree;
  tree.insert(4, {{1, 2, 3}, 1});
  EXPECT_EQ(error_message([&] { tree.insert(4, {}); }), "ball 4 is already in the octree");
  EXPECT_EQ(error_message([&] { tree.remove(5); }), "ball 5 is not in the octree");
  EXPECT_EQ(error_message([&] { tree.move(5, {}); }), "ball 5 is not in the octree");
  EXPECT_TRUE(error_message([&] { tree.move(4, {0, NAN, 0}); }).starts_with("ball 4: y is nan"));
  EXPECT_TRUE(error_message([&] { tree.insert(6, {{}, -1}); }).starts_with("ball 6: radius is -1"));
  EXPECT_TRUE(error_message([&] { tree.near_wall({}); }).starts_with("wall: normal is zero"));
  EXPECT_EQ(tree.size(), 1U);
  EXPECT_EQ(tree.ball(4), (Sphere{{1, 2, 3}, 1}));
}

TEST(Octree, RefusesBadOptionsAndIds) {
  const auto refusal = [](const OctreeOptions& options) { return error_message([&] { Octree{options}; }); };
  EXPECT_EQ(refusal({.split_above = 8, .merge_below = 9}), "merge_below is 9; it must be from 1 to 8");
  EXPECT_EQ(refusal({.max_depth = -1}), "max_depth is -1; it must be from 0 to 1024");
  EXPECT_TRUE(refusal({.margin = -1}).starts_with("margin is -1"));

  Scatter scene(1);
  scene.add_cloud(3, {}, 1);
  const auto with_ids = [&](const std::vector<Id>& ids) {
    return error_message([&] { Octree(scene.balls, ids); });
  };
  EXPECT_EQ(with_ids({7, 8, 7}), "rows 0 and 2 both have id 7");
  EXPECT_EQ(with_ids({7, 8}), "there are 2 ids for 3 balls");
}

TEST(Octree, RefusesAListPastItsLimit) {
  Scatter scene(1);
  for (int k = 0; k < 5; ++k) scene.add({}, 1);
  EXPECT_EQ(Octree(scene.balls, {.max_pairs = 10}).pairs().size(), 10U);
  EXPECT_TRUE(
      error_message([&] { Octree(scene.balls, {.max_pairs = 9}).pairs(); }).starts_with("more than 9 pairs"));
}

}  // namespace
}  // namespace carom::test
