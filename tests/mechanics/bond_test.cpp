// Chains of bonded balls against the theory of beams.
#include <cmath>
#include <numbers>

#include "error_message.hpp"
#include "mechanics/recorded_errors.hpp"
#include "mechanics/scenes.hpp"

namespace carom::test {
namespace {

class BondedChain : public RecordedErrors {
 protected:
  static constexpr double kYoungsModulus = 1e6;
  static constexpr double kArea = std::numbers::pi * 0.25;
  static constexpr double kMoment = kArea * 0.25 / 4;

  /// From a frozen ball at the origin along x, with a diameter of 1 and a mass of 1 for each unit of length.
  static Scene chain(int links, double tensile_strength = 1e9, double shear_strength = 1e9) {
    Scene scene{{.law = Hertz{},
                 .materials = {{.youngs_modulus = kYoungsModulus}},
                 .bonds = {{.youngs_modulus = kYoungsModulus,
                            .tensile_strength = tensile_strength,
                            .shear_strength = shear_strength}},
                 .record_events = true,
                 .threads = 1},
                {}};
    for (int k = 0; k <= links; ++k)
      scene.balls.push_back({.center = {1.0 * k, 0, 0}, .radius = 0.5, .mass = 1, .frozen = k == 0});
    scene.options.dt = suggest_dt(scene.world().balls(), scene.options);
    return scene;
  }

  /// Raises the load on the last ball slowly, from 0.9 of that given. Returns the share at which a bond
  /// breaks.
  static std::pair<double, BondBreak> break_under(Scene scene, Vec3 force, Vec3 torque) {
    scene.options.damping.viscous = 1500;
    World world = scene.world();
    const Id last = scene.balls.size() - 1;
    for (int thousandths = 900; thousandths < 1100; ++thousandths) {
      world.set_force(last, 1e-3 * thousandths * force);
      world.set_torque(last, 1e-3 * thousandths * torque);
      world.advance(thousandths == 900 ? 2 : 0.1);
      if (const std::vector<BondBreak> breaks = world.take_breaks(); !breaks.empty())
        return {1e-3 * thousandths, breaks[0]};
    }
    return {};
  }
};

TEST_F(BondedChain, ACantileverHasItsDeflection) {
  constexpr int kLinks = 12;
  Scene scene = chain(kLinks);
  scene.options.damping.viscous = 10;
  World world = scene.world();
  world.set_force(kLinks, {0, 0.6, 0.8});
  world.advance(3.5);
  const double expected = std::pow(kLinks, 3) / (3 * kYoungsModulus * kMoment);
  expect_within(0.01, "deflection",
                std::hypot(world.balls().y.back(), world.balls().z.back()) / expected - 1);
  const Bond root = world.bonds().at(0);
  EXPECT_NEAR(length(root.force), 1, 1e-3);
  EXPECT_NEAR(length(root.moment), kLinks - 0.5, 1e-2);
  EXPECT_NEAR(root.tensile_stress, (kLinks - 0.5) * 0.5 / kMoment, 0.2);
  EXPECT_NEAR(world.measure().elastic_energy / (0.5 * expected), 1, 0.01);
}

// The last ball stands for the beam up to its far side.
TEST_F(BondedChain, ACantileverHasItsFirstFrequency) {
  constexpr int kLinks = 20;
  constexpr double kLength = kLinks + 0.5;
  Scene scene = chain(kLinks);
  for (Ball& ball : scene.balls) {
    const double x = 1.8751 * ball.center.x / kLength;
    ball.velocity.z = 1e-3 * (std::cosh(x) - std::cos(x) - 0.7341 * (std::sinh(x) - std::sin(x)));
  }
  World world = scene.world();
  do world.step(20);
  while (world.balls().z.back() > 0);
  const double expected = 1.8751 * 1.8751 * std::sqrt(kYoungsModulus * kMoment) / (kLength * kLength);
  expect_within(0.01, "first frequency", std::numbers::pi / world.time() / expected - 1);
}

TEST_F(BondedChain, ItBreaksAtItsStrength) {
  const auto [pulled, by_pull] = break_under(chain(4, 100, 70), {100 * kArea, 0, 0}, {});
  expect_within(3e-3, "tension", pulled - 1);
  const auto [bent, by_bend] = break_under(chain(1, 100, 70), {}, {0, 100 * kMoment / 0.5, 0});
  expect_within(3e-3, "bending", bent - 1);
  const auto [twisted, by_twist] = break_under(chain(2, 100, 70), {}, {70 * 2 * kMoment / 0.5, 0, 0});
  expect_within(3e-3, "torsion", twisted - 1);
  const auto [sheared, by_shear] = break_under(chain(1, 1e9, 70), {0, 0, 70 * kArea}, {});
  expect_within(3e-3, "shear", sheared - 1);
  EXPECT_EQ((std::array{by_pull.in_shear, by_bend.in_shear, by_twist.in_shear, by_shear.in_shear}),
            (std::array{false, false, true, true}));
}

TEST_F(BondedChain, BallsMeetByTheContactLawOnceTheirBondHasBroken) {
  Scene scene = chain(1, 100);
  scene.balls[1].velocity.x = 1;
  World world = scene.world();
  world.advance(0.01);
  const std::vector<BondBreak> breaks = world.take_breaks();
  ASSERT_EQ(breaks.size(), 1U);
  EXPECT_EQ(std::pair(breaks[0].a, breaks[0].b), (std::pair<Id, Id>(0, 1)));
  EXPECT_EQ(world.bond_count(), 0U);
  world.set_velocity(1, {-1, 0, 0});
  world.advance(0.1);
  EXPECT_NEAR(world.balls().vx[1], 1, 1e-3);
  EXPECT_TRUE(world.take_breaks().empty());
}

TEST_F(BondedChain, ItTumblesAsOneBodyWithoutStress) {
  Scene scene = chain(3);
  const Vec3 spin{3, 1, 2};
  for (Ball& ball : scene.balls) ball = {ball.center, 0.5, cross(spin, ball.center), spin, 1};
  World world = scene.world();
  world.step();
  const double energy = total_energy(world);
  world.advance(5);
  EXPECT_NEAR(total_energy(world) / energy, 1, 1e-3);
  EXPECT_LT(world.measure().elastic_energy, 1e-3 * energy);
}

TEST_F(BondedChain, BondsAreMadeByTypesListsAndTimes) {
  Scene scene = chain(4);
  scene.balls[3].type = scene.balls[4].type = 2;
  scene.options.materials.push_back({.type = 2, .youngs_modulus = kYoungsModulus});
  std::vector<Bonds>& kinds = scene.options.bonds;
  kinds.resize(3, kinds[0]);
  kinds[0].types = {2};
  kinds[1].pairs = {{2, 1}};
  kinds[1].start = 10 * scene.options.dt;
  kinds[2].start = kNever;
  kinds[2].gap = 1.5;
  World world = scene.world();
  world.step(10);
  EXPECT_EQ(world.bond_count(), 1U);
  world.step();
  EXPECT_EQ(world.bond_count(), 2U);
  const std::vector<std::array<Id, 2>> pairs{{0, 2}, {1, 4}};
  EXPECT_EQ(error_message([&] { world.bond(2, pairs); }),
            "bonds 2: the ids 1 and 4 are not of two balls within the gap of 1.5");
  EXPECT_EQ(world.bond(2, {pairs.data(), 1}), 1U);
  EXPECT_EQ(world.bond(2), 4U);
  world.step(10);
  world.remove(4);
  std::vector<std::array<Id, 3>> found;
  for (const Bond& bond : world.bonds()) found.push_back({bond.a, bond.b, bond.kind});
  EXPECT_EQ(found, (std::vector<std::array<Id, 3>>{{0, 1, 2}, {0, 2, 2}, {1, 2, 1}, {1, 3, 2}, {2, 3, 2}}));
  EXPECT_TRUE(world.take_breaks().empty());
}

TEST_F(BondedChain, AMovePastItsStrengthEndsABondHoweverFarTheWorldLooks) {
  for (const bool records : {false, true}) {
    Scene scene = chain(1, 1e4);
    scene.options.record_events = records;
    World world = scene.world();
    EXPECT_EQ(world.bond(), 1U);
    world.step();
    world.set_center(1, {1.1, 0, 0});
    world.set_center(1, {1.001, 0, 0});
    world.step();
    EXPECT_EQ(world.bond_count(), 0U);
    EXPECT_EQ(world.balls().vx[1], 0);
  }
}

TEST_F(BondedChain, AWorldWithANarrowerGapRefusesItsState) {
  Scene scene = chain(1);
  World narrow(scene.options);
  scene.options.bonds[0].gap = 0.5;
  scene.balls[1].center.x = 1.4;
  World wide = scene.world();
  wide.step();
  EXPECT_NE(error_message([&] { narrow.restore(wide.state()); }).find("so wide a gap"), std::string::npos);
}

TEST_F(BondedChain, BondsThatJoinNothingAreAnErrorUntilTheyCan) {
  Scene scene = chain(1);
  scene.balls.pop_back();
  World world = scene.world();
  EXPECT_NE(error_message([&] { world.step(); }).find("within the gap of 0"), std::string::npos);
  world.add(Ball{.center = {1, 0, 0}, .radius = 0.5});
  world.step();
  EXPECT_EQ(std::pair(world.steps(), world.bond_count()), (std::pair<std::uint64_t, std::uint64_t>(1, 1)));
}

TEST_F(BondedChain, MissingConstantsAndHardBallsAreRefused) {
  WorldOptions options = chain(1).options;
  const auto refusal = [&] { return error_message([&] { const World world(options); }); };
  options.law = Impulse{};
  EXPECT_NE(refusal().find("bonds need"), std::string::npos) << refusal();
  options.law = Hooke{};
  options.bonds[0].shear_strength = 0;
  EXPECT_NE(refusal().find("bonds 0: shear_strength"), std::string::npos) << refusal();
}

}  // namespace
}  // namespace carom::test
