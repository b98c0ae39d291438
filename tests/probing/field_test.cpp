#include "geometry/mass.hpp"
#include "probing/readings.hpp"

namespace carom::test {
namespace {

/// By the profile's own densities. That is rough where a bin's mass is all to one side, as on the floor.
void expect_stress_to_carry_the_weight(const FieldValues& profile, double share) {
  const double thickness = (profile.box.max.z - profile.box.min.z) / profile.bins[2];
  double whole = 0;
  for (const FieldBin& bin : profile.values) whole += 10 * bin.density * thickness;
  double above = whole;
  for (const FieldBin& bin : profile.values) {
    const double own = 10 * bin.density * thickness;
    EXPECT_NEAR(bin.stress[2].z, above - 0.5 * own, share * whole) << bin.center.z;
    above -= own;
  }
}

TEST(Field, HasAStressInARestingBedThatCarriesTheWeightAboveIt) {
  Fill clumps = kFewGrains;
  clumps.grains.clump = {{{0, 0, 0}, 1}, {{1, 0, 0}, 1}};
  clumps.count = 80;
  for (const auto& [is_hard, fill] : {std::pair(false, kFewGrains), {false, clumps}, {true, kFewGrains}}) {
    WorldOptions options = bed_options();
    if (is_hard)
      std::tie(options.law, options.materials) = std::pair(Impulse{0.2, 0.5}, std::vector<Material>());
    options.dt = 1e-3;
    options.fields = {{.box = {{0, 0, 0}, {5, 5, 5}}, .bins = {1, 1, 10}, .every = 10, .start = 2.5}};
    World world(options);
    world.fill(fill);
    world.step(3000);
    const FieldValues profile = world.fields().at(0);
    EXPECT_EQ(profile.samples, 51U);
    expect_stress_to_carry_the_weight(profile, 0.06);

    // Exactly, a plane carries the balls whose centers are above it.
    if (!fill.grains.clump.empty()) continue;
    const Balls balls = world.balls();
    for (const FieldBin& bin : profile.values) {
      double weight = 0;
      for (std::size_t row = 0; row < balls.size(); ++row)
        weight += 10 * balls.mass[row] * std::clamp((balls.z[row] - bin.center.z) / 0.5 + 0.5, 0.0, 1.0);
      EXPECT_NEAR(25 * bin.stress[2].z, weight, (is_hard ? 0.005 : 0.002) * 10 * mass_of(world)) << is_hard;
    }
  }
}

World crowd_with(const std::vector<Field>& fields, int threads = 1, std::uint64_t steps = 10) {
  World world({.dt = 2e-3,
               .law = Hooke{.kn = 300, .kt = 90, .friction = 0.5},
               .domain = {.period = {18, 18, 18}, .xy = 5},
               .fields = fields,
               .threads = threads});
  Scatter crowd(1);
  for (int k = 0; k < 5000; ++k) {
    const Vec3 center = crowd.in_cube({}, 18);
    crowd.add(center, crowd.between(0.3, 0.5));
  }
  world.add(crowd.balls);
  world.step(steps);
  return world;
}

TEST(Field, AddsUpToTheWholeCellOnAnyGridWithAnySmoothingAndToTheSameBitsOnAnyThreads) {
  const Box cell{{-3, 1, 0}, {15, 19, 18}};
  const std::vector<Field> fields{{.box = cell, .every = 10},
                                  {.box = cell, .bins = {7, 30, 2}, .every = 10},
                                  {.box = cell, .bins = {1, 9, 5}, .smoothing = 1.5, .every = 10}};
  const World world = crowd_with(fields);
  const Measures whole = world.measure();
  for (const FieldValues& field : world.fields()) {
    FieldBin mean;
    const auto bins = static_cast<double>(field.values.size());
    for (const FieldBin& bin : field.values) {
      mean.density += bin.density / bins;
      mean.packing_fraction += bin.packing_fraction / bins;
      mean.stress[0] += bin.stress[0] / bins;
    }
    EXPECT_NEAR(mean.density, mass_of(world) / whole.volume, 1e-12);
    EXPECT_NEAR(mean.packing_fraction, whole.packing_fraction, 1e-12);
    // Each bin estimates its random motion from its own few balls.
    EXPECT_NEAR(mean.stress[0].x, whole.stress[0].x, (bins == 1 ? 0.002 : 0.05) * whole.stress[0].x);
  }
  // At rest there is only the stress of the contacts, and all of that must be there.
  const World at_rest = crowd_with(fields, 1, 0);
  for (const FieldValues& field : at_rest.fields()) {
    Vec3 mean;
    for (const FieldBin& bin : field.values) mean += bin.stress[0] / static_cast<double>(field.values.size());
    EXPECT_LT(length(mean - at_rest.measure().stress[0]), 1e-9 * mean.x);
  }
  const std::vector<FieldValues> on_three = crowd_with(fields, 3).fields();
  for (std::size_t k = 0; k < fields.size(); ++k) EXPECT_EQ(on_three[k].values, world.fields()[k].values);
}

TEST(Field, HasInEachSlabThePackingFractionThatMeasureGives) {
  const World world = crowd_with({{.box = {{-99, 0, 2}, {99, 18, 5}}, .bins = {1, 1, 10}}});
  const FieldValues profile = world.fields().at(0);
  EXPECT_EQ(profile.samples, 0U);
  for (const FieldBin& bin : profile.values)
    EXPECT_NEAR(
        bin.packing_fraction,
        world.measure(Box{{0, 0, bin.center.z - 0.15}, {18, 18, bin.center.z + 0.15}}).packing_fraction,
        1e-12);
}

TEST(Field, TellsTemperatureFromShearAcrossABin) {
  Scatter gas(2);
  for (int k = 0; k < 20'000; ++k) {
    gas.add(gas.in_cube({}, 10), 0.01);
    gas.balls.vx.push_back(100 + 5 * gas.balls.z.back() + gas.between(-1, 1));
    gas.balls.vy.push_back(gas.between(-1, 1));
    gas.balls.vz.push_back(gas.between(-1, 1));
  }
  World world({.fields = {{.box = {{}, {10, 10, 10}}, .bins = {1, 1, 4}}}});
  world.add(gas.balls);
  const FieldValues profile = world.fields().at(0);
  for (const FieldBin& bin : profile.values) {
    EXPECT_NEAR(bin.velocity.x, 100 + 5 * bin.center.z, 0.15);
    EXPECT_NEAR(bin.granular_temperature, 1.0 / 3, 0.01);
    EXPECT_NEAR(bin.stress[1].y, 20 * ball_mass(0.01) / 3, 0.06 * bin.stress[1].y);
  }
}

TEST(Field, HasTheSameMeanTemperatureInBinsOfFewBalls) {
  Scatter gas(3);
  for (int k = 0; k < 20'000; ++k) {
    gas.add(gas.in_cube({}, 10), 0.01);
    for (auto* column : {&gas.balls.vx, &gas.balls.vy, &gas.balls.vz}) column->push_back(gas.between(-1, 1));
  }
  for (const std::optional<double> smoothing : {std::optional<double>(), std::optional(0.3)}) {
    World world({.fields = {{.box = {{}, {10, 10, 10}}, .bins = {14, 14, 14}, .smoothing = smoothing}}});
    world.add(gas.balls);
    const FieldValues grid = world.fields().at(0);
    double sum = 0;
    for (const FieldBin& bin : grid.values) sum += bin.granular_temperature;
    EXPECT_NEAR(sum / static_cast<double>(grid.values.size()), 1.0 / 3, 0.01);
  }
}

TEST(Field, CountsAClumpOrAHeavyBallAsOneGrain) {
  // Three grains give only a mean, so the sum of squares is scaled by 3/2.
  const Field whole{.box = {{-9, -9, -9}, {9, 9, 9}}};
  World clumps({.law = Hooke{.kn = 1}, .fields = {whole}});
  clumps.add(Balls{.x = {0, 1, 0, 1, 0, 1},
                   .y = {0, 0, 3, 3, 0, 0},
                   .z = {0, 0, 0, 0, 3, 3},
                   .radius = std::vector(6, 0.5),
                   .vx = {1, 1, -1, -1, 0, 0},
                   .clump = {1, 1, 2, 2, 3, 3}});
  EXPECT_NEAR(clumps.fields().at(0).values[0].granular_temperature, 1.5 * 2 / (3 * 3), 1e-12);
  World intruder({.fields = {whole}});
  intruder.add(Balls{.x = {0, 3, 0},
                     .y = {0, 0, 3},
                     .z = {0, 0, 0},
                     .radius = {1, 1, 1},
                     .vx = {1, -1, 0},
                     .mass = {1, 1, 998}});
  EXPECT_NEAR(intruder.fields().at(0).values[0].granular_temperature, 1.5 * 2 / (3 * 1000), 1e-12);
}

TEST(Field, SeesTheFlowOfAShearedCellInBallsThatHaveLeftIt) {
  World world({.dt = 0.01,
               .domain = {.period = {8, 8, 8}},
               .cell = {.shear_rate = {0.5}},
               .fields = {{.box = {{}, {8, 8, 8}}, .bins = {1, 4, 1}, .every = 5}}});
  Balls balls = cubic_packing({8, 8, 8});
  balls.radius.assign(balls.size(), 0.3);
  for (double& y : balls.y) balls.vx.push_back(0.5 * (y += 16));
  world.add(balls);
  world.step(50);
  const FieldValues profile = world.fields().at(0);
  for (const FieldBin& bin : profile.values) {
    EXPECT_NEAR(bin.velocity.x, 0.5 * bin.center.y, 1e-9);
    EXPECT_NEAR(bin.granular_temperature, 0, 1e-9);
  }
}

TEST(Field, IsSampledOnlyInItsStageAndBetweenItsTimes) {
  const Box room{{}, {100, 1, 1}};
  const WorldOptions options{.dt = 0.1,
                             .stages = {{.steps = 25}, {.name = "go", .steps = 40}, {.steps = 30}},
                             .fields = {{.box = room, .every = 10, .stage = "go"},
                                        {.box = room, .every = 5, .start = 1, .stop = 2, .stage = "go"},
                                        {.box = room, .every = 1, .start = 0.3, .stop = 0.7}}};
  World by_stages(options);
  World by_frames(options);
  by_stages.run();
  for (int frame = 0; frame < 13; ++frame) by_frames.advance(0.75);
  for (const World* world : {&by_stages, &by_frames}) {
    const std::vector<FieldValues> fields = world->fields();
    EXPECT_EQ((std::array{fields[0].samples, fields[1].samples, fields[2].samples}),
              (std::array<std::uint64_t, 3>{4, 3, 5}));
  }
}

TEST(Field, KeepsItsOwnSamplesWhenItsTwinGoesAndOutlastsACellThatShrinks) {
  const Field all{.box = {{}, {30, 10, 10}}, .bins = {6, 1, 1}, .every = 1};
  Field early = all;
  early.stop = 0.25;
  World world({.dt = 0.1,
               .domain = {.period = {10, 10, 10}},
               .cell = {.strain_rate = {-1, 0, 0}},
               .fields = {early, all}});
  world.add({.radius = 0.1});
  world.step(10);
  WorldOptions options = world.options();
  options.fields = {all};
  world.set_options(options);
  world.step(5);
  EXPECT_EQ(world.fields().at(0).samples, 15U);
}

TEST(Field, IsRefusedByNameIfItCannotWork) {
  const Box box{{}, {1, 1, 1}};
  const auto refuse = [](const std::string& words, const Field& field) {
    expect_refusal(words, WorldOptions{.fields = {field}});
  };
  refuse("field 0: its box has no width along z", {.box = {{}, {1, 1, 0}}});
  refuse("limit of 2^20", {.box = box, .bins = {1U << 31, 1U << 31, 4}});
  refuse("bins has a 0", {.box = box, .bins = {0, 1, 1}});
  refuse("limit of 16 bins", {.box = box, .bins = {1, 1, 100}, .smoothing = 0.5});
  refuse("every is 0", {.box = box, .every = 0});
  refuse("no stage is named", {.box = box, .stage = "late"});
  refuse("only letters", {.name = "../x", .box = box});
  World world({.fields = {{.box = box}}});
  expect_refusal("do not fit its bins", [&] { world.restore({.fields = {{1, {1, 2}}}}); });
}

}  // namespace
}  // namespace carom::test
