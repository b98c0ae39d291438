#include <gtest/gtest.h>

#include <cmath>

#include "carom/carom.hpp"
#include "error_message.hpp"
#include "geometry/vec3_math.hpp"
#include "numeric/random.hpp"

namespace carom::test {
namespace {

struct Movers {
  Balls balls;
  std::vector<Vec3> velocities;
};

/// One in `fast_every` is `speed` fast, and the others are slow.
Movers movers(std::size_t count, double speed, std::size_t fast_every) {
  Movers set;
  for (std::size_t row = 0; row < count; ++row) {
    Random random(count, row);
    for (auto* column : {&set.balls.x, &set.balls.y, &set.balls.z}) column->push_back(random.uniform(0, 20));
    set.balls.radius.push_back(row % 97 == 0 ? 2 : row % 13 == 0 ? 0 : random.uniform(0.1, 0.4));
    set.velocities.push_back((row % fast_every == 0 ? speed : 0.3) *
                             (random.in_unit_cube() - Vec3{0.5, 0.5, 0.5}));
  }
  return set;
}

/// By the quadratic formula, in long double. More than 1 if they never touch.
long double time_by_formula(Vec3 offset, Vec3 velocity, long double reach) {
  const long double b = dot(offset, velocity);
  const long double c = dot(offset, offset) - reach * reach;
  const long double square = b * b - dot(velocity, velocity) * c;
  if (c <= 0) return 0;
  return b < 0 && square >= 0 ? c / (std::sqrt(square) - b) : 2;
}

/// For every image within `images` periods of 20.
std::vector<Impact> impacts_by_formula(const Movers& set, double margin, int images) {
  const BallView balls(set.balls);
  std::vector<Impact> impacts;
  for (Row i = 0; i < balls.size(); ++i) {
    for (Row j = i + 1; j < balls.size(); ++j) {
      const Vec3 velocity = set.velocities[j] - set.velocities[i];
      const long double reach = balls.radius()[i] + balls.radius()[j] + margin;
      long double first = 2;
      for (int x = -images; x <= images; ++x) {
        for (int y = -images; y <= images; ++y) {
          const Vec3 offset = balls.center(j) - balls.center(i) + Vec3{20.0 * x, 20.0 * y, 0};
          first = std::min(first, time_by_formula(offset, velocity, reach));
        }
      }
      if (first <= 1) impacts.push_back({i, j, static_cast<double>(first)});
    }
  }
  return impacts;
}

TEST(Impacts, AreThoseOfTheFormulaForAnySpeedsDomainAndThreads) {
  for (const auto& [speed, fast_every, images] :
       {std::tuple(2.0, 1, 0), {60.0, 1, 0}, {1e6, 50, 0}, {1e6, 1, 0}, {50.0, 1, 4}, {50.0, 40, 4}}) {
    const Movers set = movers(images > 0 ? 300 : 900, speed, fast_every);
    SearchOptions options{.margin = 0.05, .threads = 1};
    if (images > 0) options.domain.period = {20, 20, 0};
    const std::vector<Impact> found = find_impacts(set.balls, set.velocities, 1, options);
    const std::vector<Impact> expected = impacts_by_formula(set, options.margin, images);
    ASSERT_EQ(found.size(), expected.size()) << speed;
    ASSERT_GT(found.size(), 20U);
    for (std::size_t k = 0; k < found.size(); ++k) {
      ASSERT_EQ((Pair{found[k].i, found[k].j}), (Pair{expected[k].i, expected[k].j}));
      ASSERT_NEAR(found[k].time, expected[k].time, 1e-9);
    }
    options.threads = 3;
    options.method = Method::octree;
    EXPECT_EQ(find_impacts(set.balls, set.velocities, 1, options), found);
  }
}

TEST(Impacts, OfNoTimeAreThePairs) {
  const Movers set = movers(900, 5, 1);
  std::vector<Pair> pairs;
  for (const Impact& impact : find_impacts(set.balls, set.velocities, 0))
    pairs.push_back({impact.i, impact.j});
  EXPECT_EQ(pairs, find_pairs(set.balls));
}

TEST(Impacts, AGrazeOrATouchAtTheEndCountsUnlessStrict) {
  const Balls balls{.x = {0, 4, 9}, .y = {0, 1, 0}, .z = {0, 0, 0}, .radius = {0.5, 0.5, 0.5}};
  const std::vector<Vec3> velocities{{2, 0, 0}, {}, {}};
  EXPECT_EQ(find_impacts(balls, velocities, 4), (std::vector<Impact>{{0, 1, 2}, {0, 2, 4}}));
  EXPECT_TRUE(find_impacts(balls, velocities, 4, {.strict = true}).empty());
  const std::vector<std::uint32_t> groups{1, 2, 1};
  EXPECT_EQ(find_impacts(BallView(balls).with({groups, groups}), velocities, 4).size(), 1U);
}

TEST(Impacts, BadInputIsRefused) {
  const Balls balls{.x = {0, 4}, .y = {0, 0}, .z = {0, 0}, .radius = {0.5, 0.5}};
  const auto refusal = [&](const std::vector<Vec3>& velocities, double duration,
                           const SearchOptions& options) {
    return error_message([&] { find_impacts(balls, velocities, duration, options); });
  };
  EXPECT_EQ(refusal({{}}, 1, {}), "there are 1 velocities for 2 balls");
  EXPECT_TRUE(refusal({{}, {}}, -1, {}).starts_with("duration is -1"));
  EXPECT_TRUE(refusal({{}, {NAN, 0, 0}}, 1, {}).starts_with("ball 1: velocity x is nan"));
  EXPECT_TRUE(
      refusal({{}, {1e9, 0, 0}}, 1, {.domain = {.period = {9, 9, 9}}}).starts_with("ball 1: it would cross"));
  EXPECT_TRUE(refusal({{9, 0, 0}, {}}, 1, {.max_pairs = 0}).starts_with("more than 0 pairs"));
}

}  // namespace
}  // namespace carom::test
