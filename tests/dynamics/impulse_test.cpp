#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "dynamics/gas.hpp"

namespace carom::test {
namespace {

const std::vector<Wall> kGround{{Plane{{}, {0, 0, 1}}}};

TEST(Impulse, TwoBallsMatchTheClosedFormForAnyMasses) {
  for (const double restitution : {0.0, 0.4, 1.0}) {
    for (const double mass : {1e-6, 0.3, 1.0, 1e6}) {
      World world({.dt = 0.01, .law = Impulse{restitution}});
      world.add({.radius = 0.5, .velocity = {2, 0, 0}, .mass = 1});
      world.add({.center = {1.1, 0, 0}, .radius = 0.5, .velocity = {-1, 0, 0}, .mass = mass});
      world.step(10);
      const double center_of_mass = (2 - mass) / (1 + mass);
      EXPECT_NEAR(world.balls().vx[0], center_of_mass - restitution * 3 * mass / (1 + mass), 1e-12);
      EXPECT_NEAR(world.balls().vx[1], center_of_mass + restitution * 3 / (1 + mass), 1e-12);
    }
  }
}

TEST(Impulse, TwoBallsThatStrikeAThirdAtOnceBothTurnBack) {
  World world({.dt = 0.01, .law = Impulse{}});
  for (const double side : {-1.0, 0.0, 1.0})
    world.add({.center = {1.055 * side, 0, 0}, .radius = 0.5, .velocity = {-side, 0, 0}, .mass = 1});
  world.step(20);
  EXPECT_EQ(world.balls().vx, (std::vector<double>{-1, 0, 1}));
}

TEST(Impulse, AnElasticDenseGasKeepsItsEnergyAndMomentum) {
  Balls balls = gas(300, 7);
  balls.frozen.clear();
  World world = world_of(balls, {.dt = 0.01, .law = Impulse{}, .domain = {.period = {7, 7, 7}, .xy = 1}});
  const Measures before = world.measure();
  world.step(3000);
  EXPECT_NE(world.balls().vx, world_of(balls, {}).balls().vx);
  EXPECT_NEAR(world.measure().kinetic_energy, before.kinetic_energy, 1e-9 * before.kinetic_energy);
  EXPECT_NEAR(world.measure().momentum.y, before.momentum.y, 1e-9);
}

TEST(Impulse, AnElasticBallKeepsItsHeight) {
  World world({.dt = 0.01, .gravity = {0, 0, -10}, .law = Impulse{}, .walls = kGround});
  world.add({.center = {0, 0, 2}, .radius = 0.5});
  world.step(20'000);
  const Balls end = world.balls();
  EXPECT_NEAR(end.z[0] + end.vz[0] * end.vz[0] / 20, 2, 1e-9);
}

TEST(Impulse, ASlidingBallEndsUpRollingAtFiveSevenths) {
  World world({.dt = 1e-3,
               .gravity = {0, 0, -10},
               .law = Impulse{.restitution = 0.5, .friction = 0.3},
               .walls = kGround});
  world.add({.center = {0, 0, 0.5}, .radius = 0.5, .velocity = {2, 0, 0}});
  world.step(100);
  EXPECT_NEAR(world.balls().vx[0], 2 - 0.3 * 10 * 0.1, 1e-2);
  world.step(900);
  EXPECT_NEAR(world.balls().vx[0], 2 * 5.0 / 7, 1e-12);
  EXPECT_NEAR(world.balls().wy[0], 4 * 5.0 / 7, 1e-12);
}

TEST(Impulse, IsTheDefault) {
  World world;
  world.add({.radius = 0.5, .velocity = {1, 0, 0}, .mass = 1000});
  world.add({.center = {2, 0, 0}, .radius = 0.5, .mass = 1});
  world.step(3000);
  EXPECT_NEAR(world.balls().vx[0], 999.0 / 1001, 1e-12);
  EXPECT_NEAR(world.balls().vx[1], 2000.0 / 1001, 1e-12);
}

}  // namespace
}  // namespace carom::test
