#include "containment/containers.hpp"

namespace carom::test {
namespace {

TEST(Loads, ALightBallBearsOneOf10000TimesItsMass) {
  for (const double ratio : {1e3, 1e4}) {
    for (const double drop : {0.0, 3.0}) {
      for (const double dt : {1e-3, 1e-2}) {
        World world({.dt = dt,
                     .gravity = {0, 0, -10},
                     .law = Impulse{.restitution = 0.3},
                     .walls = {{Box{{-9, -9, 0}, {9, 9, 20}}}}});
        world.add({.x = {0, 0}, .y = {0, 0}, .z = {0.5, 6 + drop}, .radius = {0.5, 5}, .mass = {1, ratio}});
        const double start = energy_of(world);
        while (world.time() < 4) {
          world.advance(0.05);
          ASSERT_GT(center_of(world, 0).z, 0.2);
          ASSERT_LT(energy_of(world), start * (1 + 1e-3));
        }
        world.restart_averages();
        world.advance(1);
        SCOPED_TRACE(testing::Message() << ratio << " " << drop << " " << dt);
        EXPECT_NEAR(center_of(world, 0).z, 0.5, 0.01);
        EXPECT_NEAR(center_of(world, 1).z, 6, 0.02);
        EXPECT_NEAR(velocity_of(world, 1).z, 0, 10 * dt);
        EXPECT_NEAR(world.mean_wall_loads()[0].force.z / (ratio + 1), -10, 0.05);
      }
    }
  }
}

TEST(Loads, AColumnStandsUnderGravityAForceOrACoupling) {
  for (const int way : {0, 1, 2}) {
    for (const double restitution : {0.0, 0.3, 0.9}) {
      World world({.dt = 5e-3,
                   .gravity = {0, 0, way == 0 ? -10.0 : 0},
                   .law = Impulse{restitution},
                   .walls = {{kFloor}}});
      for (int k = 0; k < 40; ++k) {
        const Id id = world.add({.center = {0, 0, 0.5 + k}, .radius = 0.5, .mass = 1});
        if (way == 1) world.set_force(id, {0, 0, -10});
      }
      if (way == 2) {
        world.set_coupling(
            [](const WorldView&, std::span<Load> loads) { std::ranges::fill(loads, Load{{0, 0, -10}}); });
      }
      world.advance(10);
      EXPECT_NEAR(center_of(world, 39).z, 39.4, 0.1) << way << " " << restitution;
      EXPECT_LT(world.measure().kinetic_energy, 1e-3) << way << " " << restitution;
    }
  }
}

TEST(Loads, ADrivenWallPushesARowWithAHeavyBallAtItsEnd) {
  for (const double restitution : {0.0, 0.5, 1.0}) {
    World world({.dt = 0.01,
                 .law = Impulse{restitution},
                 .walls = {{.shape = Plane{{}, {1, 0, 0}}, .velocity = {2, 0, 0}}}});
    for (int k = 0; k < 10; ++k)
      world.add({.center = {0.5 + k, 0, 0}, .radius = 0.5, .mass = k == 9 ? 1e4 : 1});
    world.step(200);
    EXPECT_GT(velocity_of(world, 9).x, 1.95) << restitution;
    EXPECT_LT(velocity_of(world, 9).x, 4.01) << restitution;
    EXPECT_LT(world.peak_overlap(), restitution < 1 ? 0.3 : 0.75) << restitution;
  }
}

TEST(Loads, AnElasticSandwichKeepsItsEnergyToRounding) {
  World world({.dt = 0.01, .gravity = {0, 0, -10}, .walls = {{Box{{-9, -9, 0}, {9, 9, 20}}}}});
  world.add({.x = {0, 0}, .y = {0, 0}, .z = {0.5, 8}, .radius = {0.5, 5}, .mass = {1, 1e4}});
  const double start = energy_of(world);
  world.advance(5);
  EXPECT_NEAR(energy_of(world) / start, 1, 1e-11);
  EXPECT_GT(center_of(world, 0).z, 0);
  EXPECT_GT(center_of(world, 1).z, 5.5);
}

}  // namespace
}  // namespace carom::test
