#include <gtest/gtest.h>

#include <cmath>

#include "carom/detector.hpp"
#include "carom/generate.hpp"
#include "generate/sets.hpp"
#include "hard_places.hpp"
#include "hash/tiling.hpp"
#include "scatter.hpp"

namespace carom::test {
namespace {

/// Checks `seeds` scenes with varying options, and that they have pairs to find.
template <class Build>
void expect_exact(int seeds, const Build& build) {
  std::size_t pairs = 0;
  for (int seed = 0; seed < seeds; ++seed) {
    Scatter scene(seed);
    SearchOptions options{.strict = seed % 2 == 1, .threads = 1 + seed % 3};
    build(scene, options);
    const std::vector<Pair> expected = pairs_by_definition(scene.balls, options);
    ASSERT_TRUE(same_pairs(find_pairs(scene.balls, options), expected)) << "seed " << seed;
    SearchOptions by_tree = options;
    by_tree.method = Method::octree;
    ASSERT_TRUE(same_pairs(find_pairs(scene.balls, by_tree), expected)) << "octree, seed " << seed;
    pairs += expected.size();
  }
  EXPECT_GT(pairs, 0U);
}

TEST(Hash, AgreesWithTheRuleOnEveryGeneratedScene) {
  for (const auto& kind : generated_sets()) {
    const Balls balls = generate(kind.name, 4000);
    EXPECT_TRUE(same_pairs(find_pairs(balls), pairs_by_definition(balls))) << kind.name;
  }
}

TEST(Hash, IsExactForEverySmallCount) {
  std::size_t count = 0;
  expect_exact(150, [&](Scatter& scene, SearchOptions&) { scene.add_cloud(count++, {}, 1); });
}

TEST(Hash, IsExactWithinAnUlpOfTouchingAtAnyScaleAndDistance) {
  expect_exact(60, [](Scatter& scene, SearchOptions& options) {
    const double unit = scene.below(2) == 0 ? 1 : scene.log_between(1e-165, 1e130);
    const double offset = scene.below(2) == 0 ? 0 : unit * scene.log_between(1, 1e17);
    const double ratio = scene.below(2) == 0 ? 1 : scene.log_between(1, 100);
    if (scene.below(3) == 0) options.margin = unit * scene.between(0, 1);
    for (int k = 0; k < 600; ++k) {
      scene.add(scene.in_cube({offset, -offset, 0}, 40 * unit), unit * scene.log_between(1 / ratio, 1));
      add_grazing_partner(scene, unit * scene.log_between(1 / ratio, 1), options.margin);
    }
  });
}

TEST(Hash, IsExactWhereBallsStartOrEndOnTileBorders) {
  expect_exact(12, [](Scatter& scene, SearchOptions&) {
    for (int k = 0; k < 1500; ++k) {
      Vec3 center = scene.in_cube({-20, -20, -20}, 40);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const double width = std::ldexp(1, 3 + static_cast<int>(scene.below(3)));
        const double border = (std::round(center[axis] / width) - hash::Tiling::kShift) * width;
        if (scene.below(2) == 0) center[axis] = border + 0.5 * (static_cast<double>(scene.below(3)) - 1);
      }
      scene.add(center, 0.5);
      add_grazing_partner(scene, 0.5, 0);
    }
  });
}

TEST(Hash, IsExactOnLatticesWhoseBallsLieOnCellBorders) {
  expect_exact(24, [](Scatter& scene, SearchOptions&) {
    const double step = scene.below(2) == 0 ? 1 : scene.between(0.01, 3);
    const std::size_t width = 2 + scene.below(14);
    const std::size_t depth = 1 + scene.below(14);
    for (std::size_t k = 0; k < 1500; ++k) {
      const auto at = [&](std::size_t index) { return step * static_cast<double>(index); };
      scene.add({at(k % width), at(k / width % depth), at(k / width / depth)}, step / 2);
    }
  });
}

TEST(Hash, IsExactForRadiiOfEveryMagnitude) {
  expect_exact(30, [](Scatter& scene, SearchOptions&) {
    const double range = scene.log_between(10, 1e140);
    for (int k = 0; k < 400; ++k) {
      const double scale = scene.log_between(1 / range, range);
      scene.add(scene.in_cube({-scale, -scale, -scale}, 2 * scale), scale * scene.log_between(1e-3, 0.3));
      add_grazing_partner(scene, scene.below(4) == 0 ? 0 : scale * scene.log_between(1e-12, 1), 0);
    }
  });
}

TEST(Hash, IsExactWhereGiantsGrazeSmallBalls) {
  expect_exact(20, [](Scatter& scene, SearchOptions&) {
    scene.add_cloud(1500, {}, 0.5);
    for (int k = 0; k < 40; ++k) {
      scene.add(scene.in_cube({}, 14), 0.5);
      add_grazing_partner(scene, scene.log_between(1, 1e18), 0);
    }
  });
}

TEST(Hash, IsExactForClumpsWithinClumps) {
  expect_exact(20, [](Scatter& scene, SearchOptions&) {
    Vec3 corner;
    double radius = 1;
    while (scene.balls.size() < 3000) {
      scene.add_cloud(1 + scene.below(1200), corner, radius);
      corner = scene.in_cube(corner, radius * scene.log_between(1, 1e9));
      if (scene.below(2) == 0) corner = BallView(scene.balls).center(scene.below(scene.balls.size()));
      radius *= scene.log_between(1e-4, 2);
    }
  });
}

TEST(Hash, PairsTheVisitorsOfASplitTileWithThoseOfItsOwnTiles) {
  expect_exact(16, [](Scatter& scene, SearchOptions&) {
    scene.add_cloud(3000, {}, 0.5);
    add_clump_at_border(scene, 1500, scene.below(2) == 0 ? 16 : 32, scene.log_between(1e-3, 1e-2));
  });
}

TEST(Hash, IsExactInDenseCrowds) {
  expect_exact(6, [](Scatter& scene, SearchOptions&) {
    const double side = scene.log_between(1, 10);
    for (int k = 0; k < 2000; ++k) scene.add(scene.in_cube({}, side), scene.between(0.1, 0.5));
  });
}

// Too large for the plain rule. A grain's only partner is its twin, since the twins stand on a lattice.
TEST(Hash, SplitsAnOverfullTileOfSandAmongGravel) {
  Scatter scene(1);
  std::vector<Pair> expected;
  const auto add_twins = [&](int side, double step, double corner) {
    for (int k = 0; k < side * side * side; ++k) {
      const auto at = [&](int index) { return corner + step * (index % side); };
      const Vec3 center{at(k), at(k / side), at(k / side / side)};
      expected.push_back({static_cast<Row>(scene.balls.size()), static_cast<Row>(scene.balls.size() + 1)});
      scene.add(center, 0.1 * step);
      scene.add({center.x + 0.15 * step, center.y, center.z}, 0.1 * step);
    }
  };
  add_twins(34, 1, 0);
  add_twins(30, 1e-3, 5.4);
  for (const int threads : {1, 2, 7})
    EXPECT_TRUE(same_pairs(find_pairs(scene.balls, {.threads = threads}), expected));
}

}  // namespace
}  // namespace carom::test
