#include "containment/containers.hpp"

namespace carom::test {
namespace {

const std::vector<Law> kElasticLaws{Impulse{}, Hooke{.kn = 1e9}, Hertz{.kn = 1e12}};

TEST(Division, ABulletHitsABallAtAnyStep) {
  for (const Law& law : kElasticLaws) {
    for (const double dt : {1e-4, 1e-2, 1.0, 100.0}) {
      World world({.dt = dt, .law = law});
      world.add(
          {.x = {-7, 0}, .y = {0, 0}, .z = {0, 0}, .radius = {0.5, 0.5}, .vx = {1000, 0}, .mass = {1, 3}});
      world.advance(std::max(dt, 0.02));
      EXPECT_NEAR(velocity_of(world, 0).x, -500, 5) << dt;
      EXPECT_NEAR(velocity_of(world, 1).x, 500, 2) << dt;
      EXPECT_LT(world.stats().step_parts, 400U) << dt;
    }
  }
}

TEST(Division, NewtonsCradlePassesItsSpeedOnAtAnyStep) {
  for (const Law& law : kElasticLaws) {
    for (const double dt : {1e-3, 0.3, 1000.0}) {
      World world({.dt = dt, .law = law});
      for (int k = 0; k < 6; ++k)
        world.add(
            {.center = {k == 0 ? -1 : 1.001 * k, 0, 0}, .radius = 0.5, .velocity = {k == 0 ? 2.0 : 0, 0, 0}});
      world.advance(std::max(dt, 3.0));
      for (std::size_t k = 0; k < 6; ++k) EXPECT_NEAR(velocity_of(world, k).x, k == 5 ? 2 : 0, 0.02) << dt;
    }
  }
}

TEST(Division, ABallThatSpeedsUpLateStaysInItsBox) {
  WorldOptions options{.walls = {{Box{{0, -1, -1}, {8, 1, 1}}}}};
  const Balls pair{
      .x = {1, 3}, .y = {0, 0}, .z = {0, 0}, .radius = {0.5, 0.5}, .vx = {1, 0}, .mass = {1000, 1}};
  options.dt = suggest_dt(pair, options);
  World world = world_of(pair, options);
  world.advance(10);
  EXPECT_GT(center_of(world, 1).x, center_of(world, 0).x);
  EXPECT_LT(center_of(world, 1).x, 8);
  EXPECT_NEAR(energy_of(world), 500, 1e-9);
  EXPECT_GT(world.stats().divided_steps, 0U);
}

TEST(Division, TheDefaultStepLetsAHertzBallAndABedComeToRest) {
  const WorldOptions options{
      .gravity = {0, 0, -9.81},
      .law = Hertz{},
      .materials = {{.youngs_modulus = 1e7, .restitution = 0.7, .friction = 0.5, .rolling_friction = 0.1}},
      .walls = box_walls({{-0.04, -0.04, 0}, {0.04, 0.04, 1}})};
  World one = world_of({.x = {0}, .y = {0}, .z = {0.03}, .radius = {0.01}, .mass = {0.01}}, options);
  one.advance(0.5);
  EXPECT_NEAR(center_of(one, 0).z, 0.01, 5e-5);
  for (const double dt : {1e-3, 4e-4, 2e-4, 1e-4}) {
    WorldOptions stepped = options;
    stepped.dt = dt;
    World bed(stepped);
    bed.fill({.region = Box{{-0.04, -0.04, 0}, {0.04, 0.04, 0.2}},
              .grains = {.sizes = 0.01, .density = 2500},
              .count = 60});
    bed.advance(2.5);
    EXPECT_LT(bed.measure().kinetic_energy, 1e-8 * bed.measure().gravitational_energy) << dt;
  }
}

TEST(Division, FifteenStepsAContactAreLeftWholeAndTenAreNot) {
  // Of two balls of mass 2 and radius 2, that meet at a speed of 1.
  const double hooke_time = std::numbers::pi / std::sqrt(1e6);
  const double hertz_time = 2.9433 * std::pow(1.25 / 1e6, 0.4);
  for (const auto& [law, time] : {std::pair<Law, double>(Hooke{1e6, 1e6, 0, 0, 0.5}, hooke_time),
                                  {Hertz{1e6, 1.2e6, 0, 0, 0.5}, hertz_time}}) {
    for (const double steps : {15, 10}) {
      World world({.dt = time / steps, .law = law});
      world.add({.x = {0, 4.001}, .y = {0, 0}, .z = {0, 0}, .radius = {2, 2}, .vx = {1, 0}, .mass = {2, 2}});
      world.step(40);
      EXPECT_NEAR(velocity_of(world, 1).x, 1, 0.01);
      EXPECT_EQ(world.stats().divided_steps == 0, steps == 15);
    }
  }
}

TEST(Division, WhatMeetsNothingDividesNothing) {
  World world({.dt = 1e-4,
               .law = Hertz{},
               .materials = {{.youngs_modulus = 1e5}, {.type = 2, .youngs_modulus = 1e13}},
               .walls = {{.shape = Box{{500, -1, -1}, {520, 1, 1}}, .spin = {0, 0, 1e4}}}});
  world.add(gas(100, 6));
  world.add({.center = {-20, 0, 0}, .radius = 1e-6, .velocity = {1, 0, 0}, .type = 2});
  world.add({.center = {0, 9, 0}, .radius = 0.5, .velocity = {0, 1e9, 0}});
  world.step(50);
  EXPECT_EQ(world.stats().divided_steps, 0U);
}

TEST(Division, PastTheLimitTheRunStopsAndNamesTheBalls) {
  World world({.dt = 1, .law = Hooke{.kn = 1e30}});
  world.add({.x = {0, 1.5}, .y = {0, 0}, .z = {0, 0}, .radius = {0.5, 0.5}, .id = {4, 9}, .vx = {1, 0}});
  EXPECT_NE(error_message([&] { world.step(); }).find("the ball with id 4 meets the ball with id 9"),
            std::string::npos);
  EXPECT_NEAR(center_of(world, 0).x, 0.5, 1e-9);
}

TEST(Division, GivesTheSameBitsForAnySkinThreadsAndRestart) {
  for (const Law& law :
       std::vector<Law>{Reflect{}, Impulse{}, Impulse{0.5, 0.3}, Hertz{1e5, 1e5, 20, 20, 0.5}}) {
    for (const bool is_periodic : {false, true}) {
      WorldOptions options{.dt = 0.05,
                           .gravity = {0, 0, is_periodic ? 0 : -5.0},
                           .law = law,
                           .outlets = {{Sphere{{3, 3, 3}, 1}}},
                           .threads = 1};
      options.walls = {
          {is_periodic ? WallShape(Cylinder{{6, 6, 0}, {6, 6, 14}, 1}) : Box{{-2, -2, -2}, {16, 16, 16}}}};
      if (is_periodic) options.domain.period = {14, 14, 14};
      Balls balls = gas(600, 14);
      balls.vx[1] = 300;
      World plain = world_of(balls, options);
      plain.step(3);
      const State halfway = plain.state();
      plain.step(3);
      EXPECT_GT(plain.stats().divided_steps, 0U);
      for (const double skin : {0.0, 1.0}) {
        options.skin = skin;
        options.threads = 3;
        World other(options);
        skin == 0 ? other.restore(halfway) : static_cast<void>(other.add(balls));
        while (other.steps() < 6) other.step();
        EXPECT_EQ(other.digest(), plain.digest()) << law.index() << " " << is_periodic << " " << skin;
      }
    }
  }
}

TEST(Division, AWallThatSpinsInPlaceOrFarAwayCostsNoRebuild) {
  for (const Wall& wall : {Wall{.shape = Cylinder{{0, 0, -5}, {0, 0, 5}, 3, true}, .spin = {0, 0, 500}},
                           Wall{.shape = Box{{490, -1, -1}, {510, 1, 1}}, .spin = {0, 0, 500}}}) {
    World world({.law = Hooke{.kn = 1e3}, .walls = {wall}});
    world.add({.center = {2.6, 0, 0}, .radius = 0.5, .velocity = {0, 0, 0.01}});
    world.step(30);
    EXPECT_LE(world.stats().rebuilds, 3U);
    EXPECT_EQ(world.stats().divided_steps, 0U);
  }
}

}  // namespace
}  // namespace carom::test
