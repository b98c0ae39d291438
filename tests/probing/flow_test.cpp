#include "probing/readings.hpp"

namespace carom::test {
namespace {

TEST(Flow, IsWhatALookAtEveryBallInEveryStepCounts) {
  const Domain domain{.period = {8, 8, 8}};
  const Plane plane{{3, 0, 0}, {-2, 0, 0}};
  World world({.dt = 0.02,
               .gravity = {1, 0, 0},
               .domain = domain,
               .probes = {{.name = "all", .plane = plane}, {.name = "two", .types = {2}, .plane = plane}}});
  for (const std::uint32_t type : {1, 2})
    world.fill(
        {Box{{}, {8, 8, 8}}, {.sizes = UniformSizes{0.2, 0.4}, .type = type, .velocity_spread = 3}, 100});
  double balls = 0;
  double mass_of_two = 0;
  for (int step = 0; step < 300; ++step) {
    // A host's move is no flow.
    if (step % 50 == 0) world.set_center(7, {step * 1.0, 4, 4});
    const Balls before = world.balls();
    world.step();
    const Balls after = world.balls();
    for (std::size_t row = 0; row < after.size(); ++row) {
      const double crossings = std::floor((3 - after.x[row]) / 8) - std::floor((3 - before.x[row]) / 8);
      balls += crossings;
      mass_of_two += after.type[row] == 2 ? crossings * after.mass[row] : 0;
    }
  }
  EXPECT_LT(balls, -300);
  EXPECT_EQ(value_in(world.probes(), "all_flow_balls"), balls);
  EXPECT_NEAR(value_in(world.probes(), "two_flow_mass").value(), mass_of_two, 1e-10);
}

TEST(Flow, CountsEachPouredClumpOnceOnItsWayToAnOutlet) {
  const Grains pairs{.sizes = 0.3, .clump = {{{0, 0, 0}, 1}, {{1, 0, 0}, 1}}};
  World world({.dt = 2e-3,
               .gravity = {0, 0, -10},
               .law = Hooke{.kn = 1e3},
               .pours = {{.region = Box{{0, 0, 1}, {6, 6, 3}}, .grains = pairs, .rate = 60, .count = 40}},
               .outlets = {{Box{{-99, -99, -99}, {99, 99, 0}}}},
               .probes = {{.plane = Plane{{}, {0, 0, -1}}}}});
  world.step(1000);
  EXPECT_EQ(world.size(), 0U);
  EXPECT_EQ(value_in(world.probes(), "probe0_flow_balls"), 40);
  EXPECT_NEAR(value_in(world.probes(), "probe0_flow_mass").value(), world.outlet_tallies()[0].mass, 1e-12);
}

TEST(Flow, ThroughAWindowGoesByWhereABulletCrossedAndNotWhereItEnded) {
  const Plane plane{{0, 0, 0.3}, {0, 0, 1}};
  World world({.dt = 1, .probes = {{.region = Box{{-1, -1, 0.3}, {1, 1, 0.3}}, .plane = plane}}});
  world.add({.center = {-50, 0, -50}, .radius = 0.1, .velocity = {100, 0, 100}, .mass = 1});
  world.add({.center = {-100, 0.5, -50}, .radius = 0.1, .velocity = {100, 0, 51}, .mass = 2});
  world.add({.center = {-100, -0.5, -1}, .radius = 0.1, .velocity = {100, 0, 100}, .mass = 4});
  world.step(2);
  EXPECT_EQ(value_in(world.probes(), "probe0_flow_mass"), 1);
}

TEST(Flow, InAFlatSceneTakesABoxOfAnyThirdExtent) {
  World world({.dt = 1,
               .flat = Flat::xy,
               .probes = {{.region = Box{{-1, -1, 5}, {1, 1, 6}}, .plane = Plane{{}, {1, 0, 0}}}}});
  world.add({.center = {-0.5, 0, 0}, .radius = 0.1, .velocity = {1, 0, 0}});
  world.step();
  EXPECT_EQ(value_in(world.probes(), "probe0_flow_balls"), 1);
}

TEST(Flow, GoesOnWhenOtherProbesChangeAndANewOneStartsAfresh) {
  const Probe gate{.name = "gate", .plane = Plane{{}, {1, 0, 0}}};
  World world({.dt = 0.1, .probes = {gate}});
  world.add({.center = {-1, 0, 0}, .radius = 0.1, .velocity = {1, 0, 0}});
  world.step(20);
  WorldOptions options = world.options();
  options.probes = {{.name = "later", .plane = gate.plane}, gate};
  world.set_options(options);
  world.step(5);
  EXPECT_EQ(value_in(world.probes(), "gate_flow_balls"), 1);
  EXPECT_EQ(value_in(world.probes(), "later_flow_balls"), 0);
}

}  // namespace
}  // namespace carom::test
