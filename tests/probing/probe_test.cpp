#include <numbers>

#include "probing/readings.hpp"

namespace carom::test {
namespace {

World settled_mixture() {
  WorldOptions options = bed_options();
  options.materials.push_back({.type = 2, .youngs_modulus = 2e5});
  World world(options);
  world.fill({Box{{0, 0, 0}, {5, 5, 8}}, {.sizes = 0.4, .density = 3, .type = 2}, 50});
  world.fill({Box{{0, 0, 0}, {5, 5, 8}}, {.sizes = UniformSizes{0.4, 0.5}}, 50});
  world.step(2500);
  return world;
}

TEST(Probe, GivesWhatMeasureGivesAndItsTypesAddUpToTheWhole) {
  const World world = settled_mixture();
  for (const std::optional<Box> box : {std::optional<Box>(), std::optional(Box{{-1, 1, 0.3}, {2, 9, 2}})}) {
    const Measures whole = world.measure(box);
    EXPECT_EQ(reading(world, {.region = box}, "stress_zx"), whole.stress[2].x);
    EXPECT_EQ(reading(world, {.region = box}, "coordination_number"), whole.coordination_number);
    for (const char* name : {"balls", "kinetic_energy", "elastic_energy", "momentum_z", "packing_fraction"}) {
      const auto of = [&](const std::vector<std::uint32_t>& types) {
        return reading(world, {.region = box, .types = types}, name);
      };
      EXPECT_NE(of({1}), 0) << name;
      EXPECT_NEAR(of({1}) + of({2}), of({}), 1e-12 * std::abs(of({1}))) << name;
    }
  }
}

TEST(Probe, FindsTheMassAndCenterOfATypeAndTheFabricOfTheContacts) {
  const World world = settled_mixture();
  const Balls balls = world.balls();
  double mass = 0;
  double moment = 0;
  for (std::size_t row = 0; row < 50; ++row)
    std::tie(mass, moment) = std::pair(mass + balls.mass[row], moment + balls.mass[row] * balls.z[row]);
  const Probe heavy{.measure = {Observable::mass, Observable::center_of_mass}, .types = {2}};
  EXPECT_NEAR(reading(world, heavy, "mass"), mass, 1e-12);
  EXPECT_NEAR(reading(world, heavy, "center_of_mass_z"), moment / mass, 1e-12);
  Vec3 row;
  for (const LiveContact& contact : world.contacts()) {
    if (!contact.key.with_wall)
      row += (contact.normal.z / static_cast<double>(world.contact_count())) * contact.normal;
  }
  EXPECT_NEAR(reading(world, {.measure = {Observable::fabric}}, "fabric_zz"), row.z, 1e-14);
  EXPECT_NEAR(reading(world, {.measure = {Observable::fabric}}, "fabric_xz"), row.x, 1e-14);
}

TEST(Probe, SharesOutTheBallsThatARoundRegionCuts) {
  World world({.domain = {.period = {20, 20, 20}}});
  world.add(cubic_packing({20, 20, 20}));
  for (const Region& region : {Region(Sphere{{19, 3.2, 0.1}, 8}), Region(Cylinder{{1, 2, 0}, {1, 2, 20}, 7}),
                               Region(Cone{{0, 0, 0}, {9, 9, 9}, 3, 8})})
    EXPECT_NEAR(reading(world, {.region = region}, "packing_fraction"),
                4 * std::numbers::pi / 3 * std::pow(0.505, 3), 0.005);
}

TEST(Probe, CutsACylinderToOnePeriodAndCountsEveryImageInAnyOtherShape) {
  World world({.domain = {.period = {6, 6, 6}}});
  Balls balls = cubic_packing({6, 6, 6});
  balls.mass.assign(balls.size(), 2);
  world.add(balls);
  for (const auto& [region, count] :
       {std::pair(Region(Cylinder{{3, 3, 99}, {3, 3, -99}, 1}), 24), {Sphere{{}, 4}, 280}}) {
    const Probe probe{.measure = {Observable::balls, Observable::mass}, .region = region};
    EXPECT_EQ(reading(world, probe, "balls"), count);
    EXPECT_EQ(reading(world, probe, "mass"), 2 * count);
  }
}

TEST(MixingIndex, IsZeroForLayersOneForARandomMixtureAndBetweenForAPartOfEach) {
  const auto index_for = [](double share_mixed, std::uint32_t types) {
    Balls balls = cubic_packing({18, 18, 18});
    Scatter random(types);
    for (const double z : balls.z)
      balls.type.push_back(random.between(0, 1) < share_mixed ? random.below(types)
                                                              : static_cast<std::uint32_t>(z * types / 18));
    World world;
    world.add(balls);
    return reading(world, {.measure = {Observable::mixing_index}, .bin_size = 3}, "mixing_index");
  };
  for (const std::uint32_t types : {2U, 3U}) {
    EXPECT_EQ(index_for(0, types), 0);
    EXPECT_NEAR(index_for(1, types), 1, 0.01);
    // The variance between samples goes as the square of the share that is not mixed.
    EXPECT_NEAR(index_for(0.5, types), 0.75, 0.02);
  }
  EXPECT_TRUE(std::isnan(index_for(1, 1)));
}

/// Of balls that touch, at random under a surface about the origin, with some in the air.
template <class Height>
double angle_under(const Height& height, const WorldOptions& options = {.gravity = {0, 0, -1}}) {
  Scatter heap(3);
  const double half_depth = options.flat == Flat::none ? 16 : 0;
  for (int k = 0; k < (half_depth > 0 ? 9000 : 400); ++k) {
    const double x = heap.between(-16, 16);
    const double y = heap.between(-half_depth, half_depth);
    heap.add({x, y, std::max(height(x, y), 0.0) - heap.between(0, 2)}, 0.5);
  }
  for (int k = 0; k < 20; ++k) heap.add({1.0 * k - 10, 0, 20 + 2.0 * k}, 0.5);
  if (options.gravity.y != 0) std::swap(heap.balls.y, heap.balls.z);
  World world(options);
  world.add(heap.balls);
  return reading(world, {.measure = {Observable::heap_angle}}, "heap_angle");
}

TEST(HeapAngle, IsTheSlopeOfAConeARidgeAnInclineOrACrater) {
  for (const double degrees : {20, 35}) {
    const double slope = std::tan(degrees * std::numbers::pi / 180);
    const auto cone = [=](double x, double y) { return slope * (13 - std::hypot(x - 2, y + 1)); };
    EXPECT_NEAR(angle_under(cone), degrees, 0.7);
    EXPECT_NEAR(angle_under(cone, {.gravity = {0, -1, 0}}), degrees, 0.7);
    EXPECT_NEAR(angle_under(cone, {.gravity = {0, 0, -1}, .domain = {.period = {32, 32, 0}}}), degrees, 0.7);
    EXPECT_NEAR(angle_under([=](double x, double y) { return slope * (12 - std::abs(0.8 * x + 0.6 * y)); }),
                degrees, 0.7);
    EXPECT_NEAR(angle_under([=](double x, double y) { return slope * (25 + 0.6 * x - 0.8 * y); }), degrees,
                0.7);
    EXPECT_NEAR(angle_under([=](double x, double y) { return slope * std::min(std::hypot(x, y), 14.0); }),
                degrees, 0.7);
    EXPECT_NEAR(angle_under([=](double x, double) { return slope * (14 - std::abs(x)); },
                            {.gravity = {0, 0, -1}, .flat = Flat::xz}),
                degrees, 1.5);
  }
  EXPECT_NEAR(angle_under([](double, double) { return 5.0; }), 0, 0.3);
  EXPECT_TRUE(std::isnan(angle_under([](double, double) { return 5.0; }, {})));
}

TEST(Probe, IsRefusedByNameIfItCannotWork) {
  const Plane plane{{}, {1, 0, 0}};
  const auto refuse = [](const std::string& words, const Probe& probe) {
    expect_refusal(words, WorldOptions{.probes = {probe}});
  };
  refuse("probe 0 (gate): the flow needs a plane", {.name = "gate", .measure = {Observable::flow}});
  refuse("only for measuring the flow", {.measure = {Observable::mass}, .plane = plane});
  refuse("normal is zero", {.plane = Plane{}});
  refuse("does not reach its plane", {.region = Sphere{{2, 0, 0}, 1}, .plane = plane});
  refuse("listed twice", {.measure = {Observable::mass, Observable::mass}});
  refuse("two types or more", {.measure = {Observable::mixing_index}, .types = {1}});
  refuse("bin_size is only for", {.bin_size = 1});
  refuse("only letters", {.name = "a,b"});
  expect_refusal("two probes are named \"probe1\"", WorldOptions{.probes = {{.name = "probe1"}, {}}});
  expect_refusal("all periodic edges but one", WorldOptions{.domain = {.period = {9, 9, 9}},
                                                            .cell = {.shear_rate = {1}},
                                                            .probes = {{.plane = plane}}});
  expect_refusal("names of another's",
                 WorldOptions{.probes = {{.name = "a", .plane = plane}, {.name = "a_flow"}}});
  refuse("only for the end of a stage", {.measure = {Observable::rest}});
  expect_refusal("among the options", [&] { World().probe({.plane = plane}); });
}

}  // namespace
}  // namespace carom::test
