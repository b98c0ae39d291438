#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "dynamics/gas.hpp"
#include "geometry/mass.hpp"
#include "geometry/share_in_box.hpp"
#include "geometry/vec3_math.hpp"

namespace carom::test {
namespace {

constexpr Hooke kGravel{.kn = 2e4, .kt = 6e3, .gamma_n = 100, .gamma_t = 30, .friction = 0.3};

TEST(ShareInBox, MatchesCapsAndACountOfPoints) {
  const Sphere ball{{1, 2, 3}, 2};
  for (const double height : {0.1, 1.0, 2.0, 3.7})
    EXPECT_NEAR(share_in_box(ball, {{-9, -9, 5 - height}, {9, 9, 9}}), height * height * (6 - height) / 32,
                1e-14);
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed, 0);
    const Vec3 corner = Vec3{-1.5, -0.5, 0.5} + 3 * random.in_unit_cube();
    const Vec3 size = 3 * random.in_unit_cube();
    constexpr int kPoints = 100'000;
    int inside = 0;
    for (int k = 0; k < kPoints; ++k) {
      const Vec3 unit = random.in_unit_cube();
      inside +=
          length(corner + Vec3{unit.x * size.x, unit.y * size.y, unit.z * size.z} - ball.center) < 2 ? 1 : 0;
    }
    const double share_of_box =
        share_in_box(ball, {corner, corner + size}) * ball_mass(2) / (size.x * size.y * size.z);
    EXPECT_NEAR(share_of_box, static_cast<double>(inside) / kPoints, 0.006) << seed;
  }
}

TEST(Measures, OfThinSlabsAddUpToThoseOfTheWholeCell) {
  for (const Quaternion rotation : {Quaternion{}, Quaternion{1, 1, 0, 0}}) {
    Balls balls = gas(300, 7);
    balls.vx = balls.vy = balls.vz = {};
    const World world = world_of(
        balls, {.law = Hooke{.kn = 10}, .domain = {.period = {7, 7, 7}, .xy = 1, .rotation = rotation}});
    Measures sum;
    for (int k = 0; k < 28; ++k) {
      const Measures slab = world.measure(Box{{-99, -99, 0.25 * k - 3}, {99, 99, 0.25 * k - 2.75}});
      EXPECT_LT(slab.packing_fraction, 1);
      sum.balls += slab.balls;
      sum.packing_fraction += slab.packing_fraction / 28;
      sum.stress[1].y += slab.stress[1].y / 28;
    }
    EXPECT_EQ(sum.balls, 300U);
    EXPECT_NEAR(sum.packing_fraction, world.measure().packing_fraction, 1e-12);
    EXPECT_NEAR(sum.stress[1].y, world.measure().stress[1].y, 1e-12);
  }
}

TEST(Measures, OfABedInATubeAreOfTheVolumeThatItFills) {
  const Cylinder tube{{0, 0, 0}, {0, 0, 30}, 3};
  World world({.gravity = {0, 0, -10}, .law = kGravel, .walls = {{tube}, {Plane{{}, {0, 0, 1}}}}});
  world.fill({.region = tube, .grains = {.sizes = UniformSizes{0.45, 0.55}}, .count = 450});
  world.step(5000);
  // A slice well inside the bed, out to the corners of the tube's box.
  const double in_the_middle =
      world.measure(Box{{-3, -3, 2}, {3, 3, 12}}).packing_fraction * 4 / std::numbers::pi;
  EXPECT_NEAR(world.measure().packing_fraction, in_the_middle, 0.015);
  world.add({.center = {0, 0, 29}, .radius = 0.5});
  EXPECT_EQ(world.measure().volume, 0);
}

TEST(Measures, HaveNoVolumeForACloudOrAmongOtherWalls) {
  const Box box{{}, {20, 20, 20}};
  const auto volume_among = [&](const std::vector<Wall>& walls) {
    World world({.walls = walls});
    world.fill({.region = box, .grains = {.sizes = 0.5}, .count = 1000});
    return world.measure().volume;
  };
  EXPECT_EQ(volume_among(box_walls(box)), 8000);
  EXPECT_EQ(volume_among({{box}}), 8000);
  EXPECT_EQ(volume_among({}), 0);
  EXPECT_EQ(volume_among(box_walls({{}, {90, 90, 90}})), 0);
  EXPECT_EQ(volume_among({{box}, {Box{{5, 5, 5}, {9, 9, 9}}}}), 0);
}

TEST(Measures, OfAGasOfHardBallsGiveThePressureOnItsWalls) {
  for (const Law& law : {Law(Impulse{}), Law(Reflect{})}) {
    const Box box{{}, {10, 10, 10}};
    World world({.dt = 4e-3, .law = law, .walls = box_walls(box), .threads = 1});
    world.fill({.region = box, .grains = {.sizes = 0.5, .velocity_spread = 1}, .count = 400});
    world.restart_averages();
    world.step(10'000);
    double on_walls = 0;
    for (const WallLoad& load : world.mean_wall_loads()) on_walls += length(load.force) / 600;
    const auto [x, y, z] = world.measure().stress;
    const double pressure = (x.x + y.y + z.z) / 3;
    EXPECT_NEAR(pressure / on_walls, 1, 0.02) << law.index();
    EXPECT_GT(pressure, 2 * (2.0 / 3 * world.measure().kinetic_energy / 1000));
  }
}

TEST(Measures, RememberTheDeepestOverlapOfAnImpact) {
  World world({.dt = 1e-4, .law = Hooke{.kn = 100}});
  world.add({.radius = 0.5, .velocity = {4, 0, 0}, .mass = 2});
  world.add({.center = {2.5, 0, 0}, .radius = 2, .mass = 2});
  world.step(5000);
  EXPECT_EQ(world.measure().deepest_overlap, 0);
  EXPECT_NEAR(world.peak_overlap(), 0.4 / 0.5, 1e-6);
  EXPECT_TRUE(world.warnings().at(0).starts_with("grains have overlapped by 80% of their radius"));
}

}  // namespace
}  // namespace carom::test
