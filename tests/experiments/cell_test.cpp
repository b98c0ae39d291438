#include "carom/detector.hpp"
#include "experiments/bed.hpp"
#include "mechanics/recorded_errors.hpp"
#include "mechanics/scenes.hpp"

namespace carom::test {
namespace {

using DeformingCell = RecordedErrors;

const Fill kLooseGrains{Box{{0, 0, 0}, {7, 7, 7}}, {.sizes = UniformSizes{0.4, 0.5}}, 300};

WorldOptions cell_options(const CellMotion& motion) {
  WorldOptions options = bed_options();
  return {.dt = options.dt,
          .law = options.law,
          .materials = options.materials,
          .domain = {.period = {7, 7, 7}},
          .cell = motion,
          .threads = 1};
}

TEST_F(DeformingCell, GrowsAtItsRatesAndCarriesABallThatGoesWithTheFlow) {
  const Vec3 rates{0.1, -0.2, 0.05};
  World world({.dt = 1e-3, .domain = {.period = {5, 6, 7}, .origin = {1, 1, 1}}, .cell = {rates}});
  world.add({.center = {2, 3, 4}, .radius = 0.5, .velocity = {0.1, -0.4, 0.15}});
  world.step(2000);
  const Vec3 center = center_of(world.balls(), 0);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto size = static_cast<double>(axis);
    EXPECT_NEAR(world.options().domain.period[axis], (5 + size) * std::exp(2 * rates[axis]), 1e-6);
    EXPECT_NEAR(center[axis] - 1, (1 + size) * std::exp(2 * rates[axis]), 1e-6);
  }
  EXPECT_LT(world.measure().kinetic_energy, 1e-25);
}

TEST_F(DeformingCell, MakesBallsMeetAcrossItsBoundaryAsTheirImagesWouldInOpenSpace) {
  for (const NamedLaw& law : all_laws()) {
    if (!law.keeps_momentum() || !law.bonds.empty()) continue;
    const WorldOptions open{.dt = 2e-4, .law = law.law, .materials = law.materials};
    WorldOptions sheared = open;
    std::tie(sheared.domain.period, sheared.cell.shear_rate.xy) = std::pair(Vec3{6, 5, 0}, 0.5);
    const Ball upper{.center = {0.2, 5.2, 0}, .radius = 0.5, .velocity = {2.5, -0.3, 0}, .mass = 1};
    Ball lower = upper;
    lower.center.y -= 5;
    lower.velocity.x -= 2.5;
    const Ball other{.center = {1.5, 4.6, 0.1}, .radius = 0.5, .mass = 2, .type = 2};
    const Balls expected = Scene{open, {upper, other}}.after(12'000);
    const Balls found = Scene{sheared, {lower, other}}.after(12'000);
    EXPECT_GT(expected.vx[1], 0.2) << law.name;
    EXPECT_LT(length(velocity_of(found, 1) - velocity_of(expected, 1)), 1e-9) << law.name;
    EXPECT_LT(length(spin_of(found, 0) - spin_of(expected, 0)), 1e-9) << law.name;
  }
}

TEST_F(DeformingCell, MissesNoContactAndTreatsAllImagesAlike) {
  const CellMotion motion{{-0.1, 0.02, -0.15}, {1.5, -0.7, 0.9}};
  World world(cell_options(motion));
  world.fill(kLooseGrains);
  Balls far = world.balls();
  for (std::size_t row = 0; row < far.size(); row += 2) {
    far.y[row] += 14;
    far.vx[row] += 14 * 1.5;
    far.vy[row] += 14 * 0.02;
  }
  World of_images = world_of(far, cell_options(motion));
  of_images.step(600);
  for (int look = 1; look <= 100; ++look) {
    world.step(30);
    const Domain& domain = world.options().domain;
    ASSERT_EQ(world.contact_count(),
              find_pairs(world.balls(), {.method = Method::brute, .strict = true, .domain = domain}).size());
    EXPECT_LE(std::abs(domain.xy), 0.5 * domain.period.x);
    if (look != 20) continue;
    EXPECT_GT(world.contact_count(), 0U);
    EXPECT_NEAR(of_images.measure().kinetic_energy / world.measure().kinetic_energy, 1, 1e-8);
    EXPECT_NEAR(of_images.measure().stress[0].y / world.measure().stress[0].y, 1, 1e-6);
  }
  EXPECT_LT(world.stats().rebuilds, 300U);
}

/// The mean shear stress of frictionless grains, from a strain of 5 to one of 25.
double shear_stress(double rate) {
  WorldOptions options = cell_options({.shear_rate = {rate}});
  options.dt = 1e-3;
  options.materials = {{.youngs_modulus = 3e5, .restitution = 0.7}};
  options.law = Hooke{};
  World world(options);
  world.fill(kLooseGrains);
  const auto steps = static_cast<std::uint64_t>(0.01 / (rate * options.dt));
  world.step(500 * steps);
  double sum = 0;
  for (int look = 0; look < 2000; ++look) {
    world.step(steps);
    sum += world.measure().stress[0].y;
  }
  return sum / 2000;
}

TEST_F(DeformingCell, GivesBagnoldsScaling) {
  const double slow = shear_stress(0.5);
  EXPECT_LT(slow, 0);
  expect_within(0.05, "bagnold_exponent", std::log(shear_stress(2) / slow) / std::log(4) / 2 - 1);
}

TEST_F(DeformingCell, HoldsItsPressureAtRestAndUnderStrain) {
  constexpr double kPressure = 100;
  WorldOptions options = cell_options({.pressure = {kPressure, kPressure, kPressure}});
  options.stages = {{.duration = 30, .until = Condition{}},
                    {.duration = 4, .cell = CellMotion{{0, 0, -0.02}, {}, {kPressure, kPressure, 0}}},
                    {.duration = 4, .cell = CellMotion{{}, {0.1}, {0, kPressure, 0}}}};
  World world(options);
  world.fill(kLooseGrains);
  double peak = 0;
  while (world.run_stage(100) > 0 && world.stage() == 0) peak = std::max(peak, world.measure().stress[0].x);
  EXPECT_LT(world.time(), 29);
  EXPECT_LT(peak, 1.5 * kPressure);
  for (std::size_t axis = 0; axis < 3; ++axis)
    expect_within(0.01, "held_pressure", world.measure().stress[axis][axis] / kPressure - 1);
  for (std::size_t stage = 1; stage < 3; ++stage) {
    double sum = 0;
    for (int look = 0; look < 400; ++look) {
      world.run_stage(20);
      sum += world.measure().stress[1].y;
    }
    expect_within(0.01, "held_pressure", sum / 400 / kPressure - 1);
    EXPECT_GT(stage == 1 ? world.measure().stress[2].z - kPressure : -world.measure().stress[0].y,
              0.2 * kPressure);
  }
}

TEST_F(DeformingCell, ThatStopsLeavesItsBallsAtRest) {
  WorldOptions options = cell_options({});
  options.stages = {{.steps = 50, .cell = CellMotion{{0.3, 0.3, 0.3}}, .fills = {kLooseGrains}},
                    {.steps = 50, .cell = CellMotion{}}};
  World world(options);
  world.run();
  EXPECT_NEAR(world.options().domain.period.x, 7 * std::exp(0.3 * 50 * options.dt), 1e-8);
  EXPECT_LT(world.measure().kinetic_energy, 1e-20);
}

TEST_F(DeformingCell, IsRefusedByName) {
  const Domain layer{.period = {5, 5, 0}};
  const CellMotion shear{.shear_rate = {1}};
  expect_refusal("rates need a period along z",
                 WorldOptions{.domain = layer, .cell = {.shear_rate = {.xz = 1}}});
  expect_refusal("pressure needs a period along z",
                 WorldOptions{.domain = layer, .cell = {.pressure = {1, 0, 0}}});
  expect_refusal("both a strain rate and a pressure along x", cell_options({{1, 0, 0}, {}, {1, 0, 0}}));
  expect_refusal("walls must be planes",
                 WorldOptions{.walls = {{square_plate(1)}}, .domain = layer, .cell = shear});
  expect_refusal("cannot have outlets", WorldOptions{.outlets = {{Box{}}}, .domain = layer, .cell = shear});
  expect_refusal("frozen",
                 [&] { World({.domain = layer, .cell = shear}).add({.radius = 1, .frozen = true}); });
}

}  // namespace
}  // namespace carom::test
