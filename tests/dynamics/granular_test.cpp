#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "dynamics/gas.hpp"
#include "error_message.hpp"
#include "geometry/mass.hpp"

namespace carom::test {
namespace {

const std::vector<Wall> kLevelFloor{{Plane{{}, {0, 0, 1}}}};

WorldOptions with_suggested_step(WorldOptions options, const Ball& ball) {
  World probe(options);
  probe.add(ball);
  options.dt = suggest_dt(probe.balls(), options);
  return options;
}

TEST(Granular, AHookeCollisionIsADampedOscillator) {
  constexpr double kGamma = 40;
  World world({.dt = 2e-6, .law = Hooke{.kn = 1e4, .gamma_n = kGamma}});
  world.add({.radius = 1, .velocity = {1, 0, 0}, .mass = 1});
  world.add({.center = {1.5, 0, 0}, .radius = 0.5, .mass = 3});
  world.step(20'000);
  const double restitution =
      std::exp(-0.5 * kGamma * std::numbers::pi / std::sqrt(1e4 / 0.75 - 0.25 * kGamma * kGamma));
  EXPECT_NEAR(world.balls().vx[1], (1 + restitution) / 4, 1e-4);
  EXPECT_NEAR(world.measure().momentum.x, 1, 1e-12);
}

TEST(Granular, ABallAtRestSinksAsHertzSaysAndWeighsOnTheFloor) {
  const Material ball{.type = 1, .youngs_modulus = 1e7, .poissons_ratio = 0.2, .restitution = 0.2};
  const Material floor{.type = 2, .youngs_modulus = 3e7, .poissons_ratio = 0.4, .restitution = 0.2};
  World world({.dt = 1e-4,
               .gravity = {0, 0, -10},
               .law = Hertz{},
               .materials = {ball, floor},
               .walls = {{kLevelFloor[0].shape, 2}}});
  world.add({.center = {0, 0, 0.5}, .radius = 0.5, .mass = 2});
  world.step(5000);
  const double modulus = 1 / (0.96 / 1e7 + 0.84 / 3e7);
  const double depth = std::pow(0.75 * 20 / (modulus * std::sqrt(0.5)), 2.0 / 3);
  const LiveContact contact = world.contacts().at(0);
  EXPECT_EQ(contact.key, (ContactKey{0, true, 0}));
  EXPECT_NEAR(contact.depth, depth, 1e-6 * depth);
  EXPECT_NEAR(contact.force.z, 20, 1e-5);
  EXPECT_NEAR(world.measure().elastic_energy, 0.4 * 20 * depth, 1e-5 * depth);
}

TEST(Granular, AMaterialsRestitutionHoldsAtAnySpeedWithTheSuggestedStep) {
  for (const Law& law : {Law(Hooke{}), Law(Hertz{})}) {
    for (const double restitution : {0.1, 0.2, 0.5, 0.8, 0.95}) {
      for (const double speed : {0.01, 0.13, 0.7, 5.0}) {
        const Ball ball{
            .center = {0, 0, 0.01 + 1e-6 * speed}, .radius = 0.01, .velocity = {0, 0, -speed}, .mass = 0.01};
        World world(with_suggested_step({.law = law,
                                         .materials = {{.youngs_modulus = 1e9, .restitution = restitution}},
                                         .walls = kLevelFloor},
                                        ball));
        world.add(ball);
        EXPECT_TRUE(world.warnings().empty());
        world.step(600);
        EXPECT_NEAR(world.balls().vz[0] / speed, restitution, 0.01 * restitution)
            << law.index() << ' ' << speed;
      }
    }
  }
}

TEST(Granular, ASlidingBallRollsAtFiveSeventhsAndRollingFrictionStopsIt) {
  for (const double rolling_friction : {0.0, 0.02}) {
    const Hooke law{.kn = 1e5,
                    .kt = 3e4,
                    .gamma_n = 200,
                    .gamma_t = 50,
                    .friction = 0.5,
                    .rolling_friction = rolling_friction};
    World world({.dt = 1e-4, .gravity = {0, 0, -10}, .law = law, .walls = kLevelFloor});
    world.add({.center = {0, 0, 0.5 - 1e-4}, .radius = 0.5, .velocity = {1, 0, 0}, .mass = 1});
    world.step(10'000);
    EXPECT_NEAR(world.balls().vx[0], 5.0 / 7 * (1 - 10 * rolling_friction * world.time()), 1e-3);
    EXPECT_NEAR(world.balls().wy[0], world.balls().vx[0] / 0.5, 1e-3);
  }
}

TEST(Granular, RollingFrictionHoldsABallOnASlope) {
  for (const double slope : {0.08, 0.12}) {
    const Hooke law{
        .kn = 1e5, .kt = 3e4, .gamma_n = 200, .gamma_t = 100, .friction = 0.5, .rolling_friction = 0.1};
    World world({.dt = 1e-4, .gravity = {10 * slope, 0, -10}, .law = law, .walls = kLevelFloor});
    world.add({.center = {0, 0, 0.5 - 1e-4}, .radius = 0.5, .mass = 1});
    world.step(5000);
    const double speed = world.balls().vx[0];
    world.step(10'000);
    EXPECT_NEAR(world.balls().vx[0] - speed, std::max(0.0, 5.0 / 7 * 10 * (slope - 0.1)), 1e-4) << slope;
  }
}

TEST(Granular, AnElasticCrowdKeepsItsEnergy) {
  WorldOptions options = gas_options(9);
  options.dt = 2e-4;
  options.law = Hertz{.kn = 1e3};
  World world = world_of(gas(300, 9), options);
  const auto energy = [&] {
    const Measures m = world.measure();
    return m.kinetic_energy + m.gravitational_energy + m.elastic_energy;
  };
  const double before = energy();
  const double kinetic = world.measure().kinetic_energy;
  world.step(500);
  EXPECT_GT(world.measure().kinetic_energy - kinetic, 0.1 * before);
  EXPECT_NEAR(energy(), before, 1e-4 * before);
}

TEST(Granular, AForceTooLargeForANumberEndsInANamedError) {
  World world({.law = Hertz{.kn = 1e150}, .walls = {{Plane{{}, {0, 0, 1}}}}});
  world.add({.center = {0, 0, 1e20}, .radius = 2e20});
  EXPECT_TRUE(
      error_message([&] { world.step(); }).starts_with("step 1: the ball with id 0 blew up against wall 0"));
  EXPECT_TRUE(std::isfinite(world.measure().kinetic_energy));
}

TEST(Granular, RefusesConstantsThatMakeNoSense) {
  const auto refusal = [](const WorldOptions& options, const Ball& ball = {.radius = 1}) {
    return error_message([&] { World(options).add(ball); });
  };
  const Material glass{.youngs_modulus = 1e9};
  EXPECT_TRUE(refusal({.law = Hooke{}}).starts_with("kn is 0"));
  EXPECT_TRUE(refusal({.law = Hertz{.kn = 1}, .materials = {glass}})
                  .starts_with("kn is given for the law, and so are materials"));
  EXPECT_TRUE(
      refusal({.law = Hertz{}, .materials = {glass, glass}}).starts_with("two materials have type 1"));
  EXPECT_TRUE(refusal({.law = Hertz{}, .materials = {glass}}, {.radius = 1, .type = 7})
                  .starts_with("ball 0: no material has type 7"));
  EXPECT_TRUE(refusal({.law = Hooke{.kn = 1}}, {.radius = 0}).starts_with("ball 0: with radius 0"));
  EXPECT_TRUE(refusal({.law = Impulse{.restitution = 2}}).starts_with("restitution is 2"));
}

TEST(Granular, FrictionNeedsASpringOrADashpotToActThrough) {
  const auto refusal = [](const Law& law) { return error_message([&] { World({.law = law}); }); };
  EXPECT_TRUE(refusal(Hooke{.kn = 1e5, .friction = 0.5}).starts_with("friction needs a tangential spring"));
  EXPECT_TRUE(refusal(Hertz{.kn = 1e5, .rolling_friction = 0.1}).starts_with("rolling_friction needs"));
  for (const bool corrected : {false, true}) {
    const Hooke dashpot_alone{
        .kn = 1e5, .gamma_n = 200, .gamma_t = 100, .friction = 0.5, .corrected_friction = corrected};
    World world({.dt = 1e-4, .gravity = {0, 0, -10}, .law = dashpot_alone, .walls = kLevelFloor});
    world.add({.center = {0, 0, 0.5 - 1e-4}, .radius = 0.5, .velocity = {1, 0, 0}, .mass = 1});
    world.step(5000);
    EXPECT_NEAR(world.balls().vx[0], 5.0 / 7, 1e-6);
  }
}

TEST(Granular, AMaterialTakesWhatItLeavesOutFromTheOneThatItTouches) {
  const auto end_on = [](const Material& floor) {
    const Material grain{1, 1e6, 0.3, 0.25, 0.5, 0.0625};
    World world({.dt = 1e-4,
                 .gravity = {0, 0, -10},
                 .law = Hertz{},
                 .materials = {grain, floor},
                 .walls = {{kLevelFloor[0].shape, 2}}});
    world.add({.center = {0, 0, 0.6}, .radius = 0.5, .velocity = {1, 0, 0}});
    world.step(20'000);
    return world.balls();
  };
  const Balls unstated = end_on({.type = 2, .youngs_modulus = 1e7});
  EXPECT_EQ(unstated.x, end_on({2, 1e7, 0.3, 0.25, 0.5, 0.0625}).x);
  EXPECT_NEAR(unstated.vx[0], 0, 1e-3);
  EXPECT_EQ(end_on({.type = 2, .youngs_modulus = 1e7, .friction = 0}).vx[0], 1);
}

TEST(Granular, TheSuggestedStepIsForPairsThatCanMeet) {
  const auto suggested = [](double wall_modulus, const std::vector<std::uint32_t>& types) {
    const Balls balls{
        .x = {0, 1, 2}, .y = {0, 0, 0}, .z = {1, 1, 1}, .radius = {0.1, 0.1, 0.1}, .type = types};
    return suggest_dt(balls, {.gravity = {0, 0, -10},
                              .law = Hooke{},
                              .materials = {{1, 5e6}, {2, wall_modulus}, {3, 2e11}},
                              .walls = {{kLevelFloor[0].shape, 2}}});
  };
  // Half a period of the tangential spring, 8 G* R / 10 on 2/7 of the mass, in 40 steps.
  const double shear_modulus = 5e6 / (4 * 1.7 * 1.3);
  const double soft = std::numbers::pi / std::sqrt(3.5 * 0.8 * shear_modulus * 0.1 / ball_mass(0.1)) / 40;
  EXPECT_NEAR(suggested(5e6, {1, 1, 1}) / soft, 1, 0.05);
  EXPECT_NEAR(suggested(2e11, {1, 1, 1}) / soft, std::sqrt(0.5), 0.05);
  EXPECT_NEAR(suggested(5e6, {1, 1, 3}) / soft, std::sqrt(0.5), 0.05);
  EXPECT_NEAR(suggested(5e6, {1, 3, 3}) / soft, 0.005, 0.0005);
}

}  // namespace
}  // namespace carom::test
