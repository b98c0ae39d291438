#include "containment/containers.hpp"

#include "geometry/shape_math.hpp"

namespace carom::test {
namespace {

TEST(Sides, ASoftGrainThatWouldSinkPastItsRadiusComesToRestOnTheFloor) {
  WorldOptions options{.gravity = {0, 0, -9.81},
                       .law = Hooke{},
                       .materials = {{.youngs_modulus = 2e6, .restitution = 0.5}},
                       .walls = {{Box{{-1, -1, 0}, {1, 1, 40}}}}};
  for (const double height : {1.5, 30.0}) {
    const Balls grain{.x = {0}, .y = {0}, .z = {height}, .radius = {0.005}, .mass = {1.309e-3}};
    options.dt = suggest_dt(grain, options);
    World world = world_of(grain, options);
    world.advance(height < 2 ? 3 : 9);
    EXPECT_NEAR(center_of(world, 0).z, 0.005, 1e-4);
  }
}

TEST(Sides, TheBackstopKeepsEnergyAndItsImpulseIsInTheWallsLoad) {
  for (const WallShape& shape : std::vector<WallShape>{kFloor, Box{{-9, -9, 0}, {9, 9, 9}}}) {
    World world({.dt = 1e-3, .law = Hooke{.kn = 10}, .walls = {{shape}}});
    world.add({.center = {0, 0, 1}, .radius = 0.5, .velocity = {1, 0, -20}, .mass = 2});
    world.restart_averages();
    for (int step = 0; step < 200; ++step) {
      world.step();
      ASSERT_GT(center_of(world, 0).z, 0);
    }
    EXPECT_NEAR(velocity_of(world, 0).z, 20, 1e-3);
    EXPECT_NEAR(center_of(world, 0).x, 0.2, 1e-9);
    EXPECT_NEAR(world.mean_wall_loads()[0].force.z * world.time(), -80, 1e-2);
  }
}

TEST(Sides, AWallThatSweepsByTakesTheBallAlongUnderEveryLaw) {
  const Mesh paddle{{{{{0, -9, -9}, {0, 9, -9}, {0, 0, 9}}}}};
  for (const Law& law :
       std::vector<Law>{Impulse{}, Impulse{.restitution = 0}, Hooke{.kn = 1}, Hertz{.kn = 1e7}}) {
    World world({.dt = 1, .law = law, .walls = {{.shape = paddle, .velocity = {100, 0, 0}, .start = 0.25}}});
    world.add({.center = {20, 0, 0}, .radius = 0.5});
    world.step();
    EXPECT_GT(center_of(world, 0).x, 75);
  }
}

TEST(Sides, WallsThatLeaveNoRoomStopTheRunAndNameTheBall) {
  const Mesh lid{{{{{-9, -9, 2}, {9, -9, 2}, {0, 9, 2}}}}};
  for (const Law& law : std::vector<Law>{Impulse{.restitution = 0}, Hooke{.kn = 100, .gamma_n = 20}}) {
    World world({.dt = 0.01,
                 .law = law,
                 .walls = {{Box{{-9, -9, 0}, {9, 9, 9}}}, {.shape = lid, .velocity = {0, 0, -1}}}});
    world.add({.x = {0}, .y = {0}, .z = {0.5}, .radius = {0.5}, .id = {7}});
    EXPECT_NE(error_message([&] { world.step(300); }).find("the ball with id 7 is crushed"),
              std::string::npos);
    EXPECT_GT(world.time(), 1.9);
  }
}

TEST(Sides, AThinOutletCatchesAllThatPassAndNoOthers) {
  for (const Law& law : std::vector<Law>{Impulse{}, Hooke{.kn = 1e4}}) {
    for (const double dt : {3e-3, 0.1, 3.0}) {
      World world(
          {.dt = dt, .gravity = {0, 0, -10}, .law = law, .outlets = {{Box{{0, -1, 0}, {19.5, 1, 0.002}}}}});
      for (int k = 0; k < 30; ++k) world.add({.center = {0.25 + k, 0, 10 + 0.013 * k}, .radius = 0.1});
      // Its path is over the outlet and down through it. The chord from its start to its end is not.
      world.add({.center = {-10, 0, -1}, .radius = 0.1, .velocity = {8, 0.3, 10}});
      world.advance(3);
      EXPECT_EQ(world.outlet_tallies()[0].balls, 21U) << dt;
      EXPECT_EQ(world.balls().id.front(), 20U);
    }
  }
}

Law random_law(Random& random) {
  const double stiffness = std::pow(10, random.uniform(1, 6));
  const double friction = random.uniform(0, 1) < 0.5 ? 0 : 0.5;
  const double damping = random.uniform(0, 1) * std::sqrt(stiffness) / 3;
  switch (random.bits() % 5) {
    case 0:
      return Reflect{};
    case 1:
      return Impulse{};
    case 2:
      return Impulse{random.uniform(0, 0.95), friction};
    case 3:
      return Hooke{.kn = stiffness,
                   .kt = stiffness / 4,
                   .gamma_n = damping,
                   .friction = friction,
                   .corrected_friction = true};
    default:
      return Hertz{.kn = stiffness,
                   .kt = stiffness,
                   .gamma_n = damping,
                   .friction = friction,
                   .corrected_friction = true};
  }
}

TEST(Sides, NoBallLeavesARandomContainerAndNoEnergyIsMade) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Random random(seed, 1);
    const Mesh mesh = star(6, seed);
    const std::vector<std::pair<WallShape, std::function<bool(Vec3)>>> containers{
        {mesh, [&](Vec3 point) { return is_in_star(point, mesh); }},
        {Box{{-3, -3, -3}, {3, 3, 3}},
         [](Vec3 point) { return std::max({std::abs(point.x), std::abs(point.y), std::abs(point.z)}) < 3; }},
        {Cone{{0, 0, -9}, {0, 0, 3}, 0, 6, true},
         [](Vec3 point) { return point.z < 3 && 2 * std::hypot(point.x, point.y) < point.z + 9; }}};
    const auto& [shape, is_inside] = containers[seed % 3];
    World world({.dt = std::pow(10, random.uniform(-2.5, -0.5)),
                 .gravity = {0, 0, seed % 2 == 0 ? -10.0 : 0},
                 .law = random_law(random),
                 .walls = {{shape}}});
    const double ratio = std::pow(10, random.uniform(0, 4));
    const double speed = std::pow(10, random.uniform(0, 1.5));
    for (const Vec3 place : corners_of({{-0.9, -0.9, -0.9}, {0.9, 0.9, 0.9}})) {
      world.add({.center = place,
                 .radius = random.uniform(0.3, 0.8),
                 .velocity = speed * (random.in_unit_cube() - Vec3{0.5, 0.5, 0.5}),
                 .mass = random.uniform(0, 1) < 0.3 ? ratio : 1});
    }
    const double start = energy_of(world);
    double scale = 0;
    while (world.time() < 2) {
      world.advance(0.1);
      scale = std::max(scale, world.measure().kinetic_energy);
      ASSERT_EQ(count_outside(world, is_inside), 0U) << seed;
      ASSERT_LT(energy_of(world), start + 0.02 * scale + 1e-12) << seed << " at " << world.time();
    }
  }
}

TEST(Sides, AThinOutletCatchesAGrainThatSkimsAlongTheBackstop) {
  World world({.dt = 0.01,
               .gravity = {0, 0, -10},
               .law = Hooke{.kn = 1e-3},
               .walls = {{kFloor}},
               .outlets = {{Box{{50.3, -1, -1}, {50.301, 1, 1}}}}});
  world.add({.center = {0, 0, 0.5 / 64}, .radius = 0.5, .velocity = {100, 0, 0}});
  world.step(60);
  EXPECT_EQ(world.size(), 0U);
}

TEST(Sides, AStepThatFailsHalfwayStopsTheWallsToo) {
  World world({.dt = 1,
               .law = Hooke{.kn = 1e40},
               .walls = {{.shape = Box{{-9, -9, -9}, {9, 9, 9}}, .velocity = {100, 0, 0}}}});
  world.add({.radius = 0.5});
  EXPECT_THROW(world.step(), Error);
  EXPECT_NEAR(world.time(), 0.085, 1e-9);
}

}  // namespace
}  // namespace carom::test
