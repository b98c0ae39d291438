#include <gtest/gtest.h>

#include "octree/ledger.hpp"
#include "octree/query_trial.hpp"
#include "stress/random_scene.hpp"

namespace carom::test {
namespace {

TEST(Stress, AnOctreeKeepsItsPairsThroughAnyChanges) {
  play_rounds(40, [](Scatter& random) {
    const RandomScene scene(random, 1500);
    const BallView supply = random.balls;
    const int split_above = static_cast<int>(count_up_to(random, 100));
    Octree tree({.split_above = split_above,
                 .merge_below = 1 + static_cast<int>(random.below(split_above)),
                 .max_depth = one_in(random, 4) ? static_cast<int>(random.below(8)) : 1024,
                 .strict = scene.options.strict,
                 .margin = scene.options.margin});
    Ledger ledger;
    for (int look = 0; look < 4; ++look) {
      for (std::size_t change = 0; change < supply.size(); ++change) {
        const Id id = random.below(supply.size());
        const Sphere ball{supply.center(change), supply.radius()[change]};
        if (!tree.contains(id)) {
          tree.insert(id, ledger.balls[id] = ball);
        } else if (one_in(random, 3)) {
          tree.remove(id);
          ledger.balls.erase(id);
        } else if (one_in(random, 2)) {
          tree.move(id, ledger.balls[id].center = ball.center);
        } else {
          tree.replace(id, ledger.balls[id] = ball);
        }
      }
      ASSERT_TRUE(tree.pairs() == ledger.pairs(tree.options())) << "look " << look;
    }
  });
}

TEST(Stress, OctreeQueriesMatchALookAtEveryBall) {
  play_rounds(10, [](Scatter& random) {
    const double unit = one_in(random, 2) ? 1 : random.log_between(1e-100, 1e100);
    const Vec3 corner = one_in(random, 2) ? Vec3{} : unit * random.log_between(1, 1e15) * random.direction();
    const SearchOptions rule{.strict = one_in(random, 2), .margin = one_in(random, 3) ? unit / 2 : 0};
    const auto scene =
        static_cast<QueryScene>(random.below(static_cast<std::size_t>(QueryScene::strays) + 1));
    QueryTrial(scene, unit, corner, rule, random.below(1U << 30)).check();
  });
}

}  // namespace
}  // namespace carom::test
