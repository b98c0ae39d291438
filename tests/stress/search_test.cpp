#include <gtest/gtest.h>

#include <vector>

#include "carom/detector.hpp"
#include "carom/neighbor_list.hpp"
#include "pair_lists.hpp"
#include "stress/random_scene.hpp"

namespace carom::test {
namespace {

template <class View>
void expect_every_way_exact(const View& view, SearchOptions options, const std::vector<Pair>& expected) {
  for (const Method method : {Method::hash, Method::octree}) {
    options.method = method;
    Detector detector(options);
    EXPECT_TRUE(same_pairs(detector.pairs(view), expected)) << "method " << static_cast<int>(method);
    EXPECT_EQ(detector.count(view), expected.size());
    std::vector<Pair> streamed;
    detector.stream(view, [&](std::span<const Pair> piece) {
      streamed.insert(streamed.end(), piece.begin(), piece.end());
    });
    EXPECT_TRUE(same_pairs(streamed, expected));
  }
}

TEST(Stress, BallsFollowTheRule) {
  play_rounds(60, [](Scatter& random) {
    const RandomScene scene(random, 6000);
    expect_every_way_exact<BallView>(random.balls, scene.options,
                                     pairs_by_definition(random.balls, scene.options));
  });
}

// Enough balls for many tiles, and for every stage to share its work.
TEST(Stress, ManyBallsFollowTheRule) {
  play_rounds(1, [](Scatter& random) {
    const RandomScene scene(random, 2000);
    random.add_cloud(15'000, {}, scene.unit() * random.between(0.1, 0.5));
    SearchOptions roomy = scene.options;
    roomy.margin = std::min(roomy.margin, scene.unit() / 4);
    expect_every_way_exact<BallView>(random.balls, roomy, pairs_by_definition(random.balls, roomy));
  });
}

// Too many for brute force, and enough for overfull tiles. The octree shares only the rule and the last sort.
TEST(Stress, TheHashAgreesWithTheOctreeOnLargeScenes) {
  play_rounds(2, [](Scatter& random) {
    RandomScene scene(random, 200'000);
    if (Detector(scene.options).count(random.balls) > 10'000'000) return;
    const std::vector<Pair> found = find_pairs(random.balls, scene.options);
    scene.options.method = Method::octree;
    EXPECT_TRUE(same_pairs(found, find_pairs(random.balls, scene.options)));
  });
}

TEST(Stress, TwoSetsAndGroupsKeepJustTheirPairs) {
  play_rounds(30, [](Scatter& random) {
    RandomScene scene(random, 4000);
    const Balls& balls = random.balls;
    std::vector<Pair> pairs = pairs_by_definition(balls, scene.options);
    const auto split = static_cast<Row>(random.below(balls.size() + 1));
    scene.options.method = kEveryMethod[random.below(kEveryMethod.size())];
    EXPECT_TRUE(same_pairs(
        find_pairs_between(rows_of(balls, 0, split), rows_of(balls, split, balls.size()), scene.options),
        pairs_across(pairs, split)));

    std::vector<std::uint32_t> group(balls.size());
    std::vector<std::uint32_t> mask(balls.size());
    for (auto* column : {&group, &mask}) std::ranges::generate(*column, [&] { return random.below(8); });
    std::erase_if(pairs, [&](Pair pair) {
      return (group[pair.i] & mask[pair.j]) == 0 || (group[pair.j] & mask[pair.i]) == 0;
    });
    expect_every_way_exact(BallView(balls).with({group, mask}), scene.options, pairs);
  });
}

TEST(Stress, FloatsAreWidenedFirst) {
  play_rounds(30, [](Scatter& random) {
    const RandomScene scene(random, 4000);
    if (scene.unit() != 1) return;
    Balls& balls = random.balls;
    std::vector<float> rows;
    for (std::size_t row = 0; row < balls.size(); ++row) {
      for (auto* column : {&balls.x, &balls.y, &balls.z, &balls.radius})
        (*column)[row] = rows.emplace_back(static_cast<float>((*column)[row]));
    }
    expect_every_way_exact(BallView::from_rows(rows.data(), balls.size()), scene.options,
                           pairs_by_definition(balls, scene.options));
  });
}

TEST(Stress, BoxesFollowTheRule) {
  play_rounds(30, [](Scatter& random) {
    RandomScene scene(random, 4000);
    scene.options.domain = {};
    const BallView balls = random.balls;
    std::vector<Box> boxes(balls.size());
    for (std::size_t row = 0; row < boxes.size(); ++row) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const double half = balls.radius()[row] * (one_in(random, 8) ? random.log_between(1e-3, 1e3) : 1);
        boxes[row].min[axis] = balls.center(row)[axis] - half;
        boxes[row].max[axis] = balls.center(row)[axis] + half;
      }
    }
    expect_every_way_exact<BoxView>(boxes, scene.options, overlaps_by_definition(boxes, scene.options));
  });
}

TEST(Stress, ANeighborListFollowsTheRule) {
  play_rounds(60, [](Scatter& random) {
    const RandomScene scene(random, 4000);
    const Balls& balls = random.balls;
    if (one_in(random, 3)) std::ranges::fill(random.balls.radius, std::min(balls.radius[0], scene.unit()));
    const std::vector<Pair> expected = pairs_by_definition(balls, scene.options);
    const bool full = one_in(random, 2);
    NeighborList list({.full = full, .search = scene.options});
    list.update(balls);
    EXPECT_TRUE(same_pairs(listed(list), full ? both_ways(expected) : expected));
    const auto split = static_cast<Row>(random.below(balls.size()));
    list.update_between(rows_of(balls, 0, split), rows_of(balls, split, balls.size()));
    EXPECT_TRUE(same_pairs(listed(list), pairs_across(expected, split)));
  });
}

TEST(Stress, ANeighborListMissesNothingAsBallsWander) {
  play_rounds(30, [](Scatter& random) {
    const RandomScene scene(random, 1000);
    const double skin = one_in(random, 8) ? 0 : scene.unit() * random.log_between(1e-6, 2);
    NeighborList list({.skin = skin, .full = one_in(random, 2), .search = scene.options});
    const double stride = skin * random.log_between(0.01, 0.5);
    Balls& balls = random.balls;
    for (int step = 0; step < 12; ++step) {
      list.update(balls);
      ASSERT_TRUE(std::ranges::includes(listed(list), pairs_by_definition(balls, scene.options)))
          << "step " << step;
      for (auto* column : {&balls.x, &balls.y, &balls.z}) {
        for (double& coordinate : *column) coordinate += random.between(-stride, stride);
      }
    }
  });
}

}  // namespace
}  // namespace carom::test
