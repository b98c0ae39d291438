#include <gtest/gtest.h>

#include <cfenv>
#include <optional>
#include <vector>

#include "carom/detector.hpp"
#include "dynamics/gas.hpp"
#include "dynamics/plain_world.hpp"

namespace carom::test {
namespace {

// Enough balls and candidates for several blocks of each parallel loop.
constexpr std::size_t kGoldenBalls = 3000;
constexpr double kGoldenEdge = 16;
constexpr std::uint64_t kGoldenSteps = 40;
// A change here changes every user's results.
constexpr std::uint64_t kGoldenDigest = 0x1D7CA286FB36A79E;

World golden_world(const WorldOptions& options = gas_options(kGoldenEdge)) {
  return world_of(gas(kGoldenBalls, kGoldenEdge), options);
}

std::uint64_t digest_after_golden_steps(World world) {
  world.step(kGoldenSteps - world.steps());
  return world.digest();
}

void expect_same_motion(const Balls& balls, const std::vector<Ball>& expected) {
  for (std::size_t row = 0; row < balls.size(); ++row) {
    ASSERT_EQ(center_of(balls, row), expected[row].center) << row;
    ASSERT_EQ(velocity_of(balls, row), expected[row].velocity) << row;
  }
}

TEST(Reproducibility, EveryStepEqualsThePlainReferenceToTheBit) {
  // The reference neither divides steps nor stops a center at a wall.
  WorldOptions options = gas_options(6);
  options.dt = 0.008;
  options.walls = box_walls({{-0.2, -0.2, -0.2}, {6.2, 6.2, 6.2}});
  std::vector<World> worlds;
  for (const std::optional<double> skin : {std::optional<double>{}, {0.3}, {0.0}}) {
    options.skin = skin;
    worlds.push_back(world_of(gas(120, 6), options));
  }
  PlainWorld reference(worlds[0].balls(), options);
  for (int step = 0; step < 150; ++step) {
    reference.step();
    for (World& world : worlds) {
      world.step();
      ASSERT_NO_FATAL_FAILURE(expect_same_motion(world.balls(), reference.balls())) << step;
    }
    const Balls balls = worlds[0].balls();
    const std::size_t contacts =
        std::ranges::count_if(find_pairs(balls, {.method = Method::brute, .strict = true}),
                              [&](Pair p) { return balls.frozen[p.i] + balls.frozen[p.j] < 2; });
    for (const World& world : worlds) ASSERT_EQ(world.contact_count(), contacts) << step;
  }
  EXPECT_LT(worlds[0].stats().rebuilds, 75U);
  EXPECT_LT(worlds[1].stats().rebuilds, 75U);
}

TEST(Reproducibility, AnyThreadCountGivesTheGoldenDigestAndOneEnergy) {
  std::optional<double> energy;
  for (const int threads : {1, 2, 3, 7, 16}) {
    WorldOptions options = gas_options(kGoldenEdge);
    options.threads = threads;
    World world = golden_world(options);
    world.step(kGoldenSteps);
    EXPECT_EQ(world.digest(), kGoldenDigest) << threads;
    EXPECT_EQ(world.measure().kinetic_energy, energy.value_or(world.measure().kinetic_energy)) << threads;
    energy = world.measure().kinetic_energy;
  }
}

TEST(Reproducibility, AnySkinAndMethodGiveTheGoldenDigest) {
  WorldOptions options = gas_options(kGoldenEdge);
  options.skin = 0.1;
  EXPECT_EQ(digest_after_golden_steps(golden_world(options)), kGoldenDigest);
  options.skin = 2;
  options.method = Method::brute;
  EXPECT_EQ(digest_after_golden_steps(golden_world(options)), kGoldenDigest);
}

TEST(Reproducibility, AKeptOctreeFollowsBallsThatComeAndGo) {
  WorldOptions options = gas_options(kGoldenEdge);
  World hashed = golden_world(options);
  options.method = Method::octree;
  World kept = golden_world(options);
  for (Id round = 0; round < 4; ++round) {
    for (World* world : {&hashed, &kept}) {
      world->step(kGoldenSteps);
      const Balls balls = world->balls();
      world->remove(std::span(balls.id).subspan(100 * round, 50));
      for (int k = 0; k < 30; ++k) world->add({.center = {1 + 0.45 * k, 8, 8}, .radius = 0.4});
    }
    ASSERT_EQ(kept.digest(), hashed.digest()) << round;
  }
}

TEST(Reproducibility, TheOrderOfRowsDoesNotMatter) {
  const Balls by_id = golden_world().balls();
  ASSERT_NE(by_id.id, gas(kGoldenBalls, kGoldenEdge).id);
  EXPECT_EQ(digest_after_golden_steps(world_of(by_id, gas_options(kGoldenEdge))), kGoldenDigest);
}

TEST(Reproducibility, ARestoredWorldGoesOnToTheGoldenDigest) {
  World first = golden_world();
  first.step(13);
  World second = world_of(gas(50, kGoldenEdge), gas_options(kGoldenEdge));
  second.step(3);
  second.restore(first.state());
  EXPECT_EQ(digest_after_golden_steps(std::move(second)), kGoldenDigest);
}

TEST(Reproducibility, TheCallersRoundingModeIsIgnoredAndKept) {
  const Balls balls = gas(kGoldenBalls, kGoldenEdge);
  std::fesetround(FE_UPWARD);
  const std::uint64_t digest = digest_after_golden_steps(world_of(balls, gas_options(kGoldenEdge)));
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(digest, kGoldenDigest);
}

TEST(Reproducibility, TheDigestSeesEveryColumn) {
  const Balls balls = world_of(gas(3, 5), {}).balls();
  const std::uint64_t digest = world_of(balls, {}).digest();
  const auto expect_seen = [&](auto column) {
    Balls changed = balls;
    (changed.*column)[1] += 1;
    EXPECT_NE(world_of(changed, {}).digest(), digest);
  };
  for (const auto column : {&Balls::x, &Balls::y, &Balls::z, &Balls::radius, &Balls::vx, &Balls::vy,
                            &Balls::vz, &Balls::wx, &Balls::wy, &Balls::wz, &Balls::mass}) {
    expect_seen(column);
  }
  expect_seen(&Balls::id);
  expect_seen(&Balls::type);
  expect_seen(&Balls::frozen);
}

}  // namespace
}  // namespace carom::test
