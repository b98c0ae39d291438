#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "dynamics/gas.hpp"
#include "error_message.hpp"
#include "geometry/vec3_math.hpp"

namespace carom::test {
namespace {

const Wall kFloor{Plane{.normal = {0, 1, 0}}};

/// The balls after one step, whose length of 2^-100 moves nothing that is 1 or more from the origin.
Balls collide(std::initializer_list<Ball> balls) {
  World world({.dt = 0x1p-100, .law = Reflect{}});
  for (const Ball& ball : balls) world.add(ball);
  world.step();
  return world.balls();
}

TEST(Reflect, EachBallOfAnApproachingPairMirrorsItsOwnVelocity) {
  const Balls balls = collide({{.center = {1, 1, 1}, .radius = 1, .velocity = {3, 1, 0}},
                               {.center = {2, 1, 1}, .radius = 1, .velocity = {1, 0, 2}, .mass = 100}});
  EXPECT_EQ(velocity_of(balls, 0), (Vec3{-3, 1, 0}));
  EXPECT_EQ(velocity_of(balls, 1), (Vec3{-1, 0, 2}));
}

TEST(Reflect, ASeparatingPairIsLeftAlone) {
  const Balls balls = collide({{.center = {1, 1, 1}, .radius = 1, .velocity = {1, 0, 0}},
                               {.center = {2, 1, 1}, .radius = 1, .velocity = {3, 0, 0}}});
  EXPECT_EQ(balls.vx, (std::vector{1.0, 3.0}));
}

TEST(Reflect, BallsThatTouchWithoutOverlappingAreLeftAlone) {
  const Balls balls = collide(
      {{.center = {1, 1, 1}, .radius = 1, .velocity = {1, 0, 0}}, {.center = {3, 1, 1}, .radius = 1}});
  EXPECT_EQ(balls.vx[0], 1);
}

TEST(Reflect, EqualCentersCollideAlongXFromTheLowerId) {
  const Balls balls = collide({{.center = {1, 1, 1}, .radius = 1, .velocity = {2, 1, 0}},
                               {.center = {1, 1, 1}, .radius = 1, .velocity = {-1, 0, 1}}});
  EXPECT_EQ(velocity_of(balls, 0), (Vec3{-2, 1, 0}));
  EXPECT_EQ(velocity_of(balls, 1), (Vec3{1, 0, 1}));
}

TEST(Reflect, AFrozenBallTurnsOthersAndNeverMoves) {
  World world({.dt = 0.01, .gravity = {0, -10, 0}, .law = Reflect{}});
  world.add({.center = {0, 1, 0}, .radius = 1, .velocity = {5, 0, 0}, .frozen = true});
  world.add({.center = {0, 5, 0}, .radius = 1});
  world.step(2000);
  EXPECT_EQ(center_of(world.balls(), 0), (Vec3{0, 1, 0}));
  EXPECT_EQ(velocity_of(world.balls(), 0), Vec3{});
  EXPECT_GT(world.balls().y[1], 2.9);
}

TEST(Reflect, AGasKeepsItsEnergy) {
  WorldOptions options = gas_options(7);
  options.gravity = {};
  World world = world_of(gas(200, 7), options);
  const double energy = world.measure().kinetic_energy;
  world.step(300);
  EXPECT_NEAR(world.measure().kinetic_energy / energy, 1, 1e-12);
}

TEST(Reflect, ADroppedBallReachesTheSameHeightAfterAThousandBounces) {
  World world({.dt = 0.025, .gravity = {0, -9.81, 0}, .law = Reflect{}, .walls = {kFloor}, .threads = 1});
  world.add({.center = {0, 0.7, 0}, .radius = 0.5});
  double peak = 0;
  double previous_velocity = 0;
  for (int bounces = 0; bounces <= 1000;) {
    ASSERT_LT(world.steps(), 100000U);
    world.step();
    const Balls ball = world.balls();
    if (ball.y[0] < 0.5 && previous_velocity < 0 && ball.vy[0] > 0) ++bounces;
    if (bounces == 1000) peak = std::max(peak, ball.y[0]);
    previous_velocity = ball.vy[0];
  }
  EXPECT_NEAR(peak, 0.7, 1e-10);
}

TEST(Reflect, RefusesAWallThatCouldDriveTheBalls) {
  const auto refusal = [](const Wall& wall) {
    return error_message([&] { World({.law = Reflect{}, .walls = {kFloor, wall}}); });
  };
  EXPECT_TRUE(refusal({.shape = kFloor.shape, .velocity = {0, 1, 0}}).starts_with("wall 1 moves"));
  EXPECT_TRUE(refusal({.shape = Box{{}, {1, 1, 1}}, .spin = {0, 1, 0}}).starts_with("wall 1 moves"));
  EXPECT_EQ(refusal({.shape = kFloor.shape, .velocity = {1, 0, 0}}), "no error");
}

TEST(Walls, NoBallIsLostAtAnySpeed) {
  for (const double speed : {1.0, 30.0, 1e3}) {
    World world({.dt = 0.01, .walls = box_walls({{}, {1, 1, 1}})});
    world.add({.center = {0.5, 0.5, 0.5}, .radius = 0.1, .velocity = speed * Vec3{1, -0.7, 0.3}});
    for (int step = 0; step < 500; ++step) {
      world.step();
      const Vec3 center = center_of(world.balls(), 0);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        ASSERT_LE(std::abs(center[axis] - 0.5), 0.43) << speed;
      }
    }
  }
}

TEST(Walls, ABallThatStartsDeepInsideComesOut) {
  World world({.dt = 1, .walls = {{Plane{.normal = {0, 1e-200, 0}}}}});
  world.add({.center = {0, -50, 0}, .radius = 1, .velocity = {0, -0.25, 0}});
  world.step(242);
  EXPECT_EQ(world.balls().y[0], 10);
}

TEST(Walls, ANarrowWedgeTurnsABallBackInOneStep) {
  const Vec3 lower{0.02, 1, 0};
  const Vec3 upper{0.02, -1, 0};
  World world({.law = Reflect{}, .walls = {{Plane{.normal = lower}}, {Plane{.normal = upper}}}});
  world.add({.center = {1, 0, 0}, .radius = 1, .velocity = {-1, 0, 0}});
  world.step();
  const Vec3 velocity = velocity_of(world.balls(), 0);
  EXPECT_GE(dot(velocity, lower), 0);
  EXPECT_GE(dot(velocity, upper), 0);
  EXPECT_NEAR(length(velocity), 1, 1e-13);
}

TEST(Walls, ABallWiderThanItsBoxStaysAtTheBox) {
  World world({.dt = 0.01, .walls = box_walls({{}, {1, 1, 1}})});
  world.add({.center = {0.5, 0.5, 0.5}, .radius = 0.7, .velocity = {1, 2, 3}});
  world.step(500);
  EXPECT_LT(length(center_of(world.balls(), 0) - Vec3{0.5, 0.5, 0.5}), 0.5);
}

}  // namespace
}  // namespace carom::test
