#include <numbers>

#include "experiments/bed.hpp"
#include "mechanics/scenes.hpp"

namespace carom::test {
namespace {

class FlatScene : public testing::TestWithParam<NamedLaw> {};

TEST_P(FlatScene, KeepsMixedSizesInItsPlaneAmongSlantedWalls) {
  const Grains grains{.sizes = UniformSizes{0.2, 0.6}, .velocity_spread = 1};
  World world({.dt = 1e-3,
               .gravity = {0, 3, -10},
               .law = GetParam().law,
               .materials = GetParam().materials,
               .walls = {{Plane{{}, {0, 0.4, 1}}}, {Cone{{0, 0.1, -1}, {0, 0.1, 30}, 4, 9}}},
               .pours = {{.region = Sphere{{0, 1, 10}, 3}, .grains = grains, .rate = 20, .count = 10}},
               .flat = Flat::xz,
               .threads = 1});
  world.fill({Cone{{0, 0, 0.5}, {0, 0, 6}, 3.5, 4.5}, grains, 35});
  world.set_torque(0, {1, 1, 1});
  world.step(1200);
  const Balls balls = world.balls();
  ASSERT_EQ(balls.size(), 45U);
  for (const std::vector<double>* column : {&balls.y, &balls.vy, &balls.wx, &balls.wz})
    EXPECT_EQ(*column, std::vector<double>(45));
  EXPECT_GT(std::ranges::min(balls.z), 0);
  EXPECT_NE(balls.wy[0], 0);
}

INSTANTIATE_TEST_SUITE_P(EveryLaw, FlatScene, testing::ValuesIn(all_laws()), name_of_law);

TEST(FlatFill, CoversItsShareOfTheAreaThatThePlaneCutsFromItsRegion) {
  constexpr double kPi = std::numbers::pi;
  for (const auto& [region, area] :
       std::vector<std::pair<Region, double>>{{Box{{0, 0, 0}, {30, 20, 0}}, 600},
                                              {Sphere{{0, 0, 9}, 15}, 144 * kPi},
                                              {Cylinder{{0, 0, 0}, {0, 0, 0.1}, 12}, 144 * kPi},
                                              {Cone{{0, 0, 0}, {30, 0, 0}, 5, 15}, 600}}) {
    World world({.flat = Flat::xy});
    world.fill({.region = region, .grains = {UniformSizes{0.2, 0.5}}, .packing_fraction = 0.55});
    EXPECT_EQ(world.contact_count(), 0U);
    EXPECT_NEAR(world.measure(Box{{-50, -50, 0}, {50, 50, 0}}).packing_fraction * 1e4 / area, 0.55, 2e-3);
  }
}

TEST(FlatCell, HoldsAPressureForEachUnitOfLength) {
  WorldOptions options = bed_options();
  World world({.dt = options.dt,
               .law = options.law,
               .materials = options.materials,
               .stages = {{.duration = 30, .until = Condition{}}},
               .domain = {.period = {12, 12, 0}},
               .cell = {.pressure = {100, 100, 0}},
               .flat = Flat::xy});
  world.fill({.region = Box{{}, {12, 12, 0}}, .grains = {UniformSizes{0.3, 0.5}}, .packing_fraction = 0.55});
  world.run();
  const Measures sums = world.measure();
  EXPECT_EQ(sums.volume, world.options().domain.period.x * world.options().domain.period.y);
  EXPECT_NEAR(sums.stress[1].y, 100, 1);
  EXPECT_NEAR(sums.packing_fraction, 0.8, 0.04);
}

TEST(FlatOptions, RefuseWhatLeavesThePlane) {
  World world({.flat = Flat::xy});
  expect_refusal("z is 1; it must be 0 in this flat scene",
                 [&] { world.add({.center = {0, 0, 1}, .radius = 1}); });
  world.add({.radius = 1});
  expect_refusal("wx is 2", [&] { world.set_spin(0, {2, 0, 0}); });
  expect_refusal("does not reach z = 0", [&] { world.fill({Box{{0, 0, 1}, {9, 9, 9}}, {0.5}, 1}); });
  expect_refusal("repeat only along its plane",
                 WorldOptions{.domain = {.period = {5, 5, 5}}, .flat = Flat::xy});
}

}  // namespace
}  // namespace carom::test
