// Cohesion, twisting friction and the constants of a pair, against closed forms.
#include <cmath>
#include <numbers>

#include "error_message.hpp"
#include "geometry/mass.hpp"
#include "mechanics/recorded_errors.hpp"
#include "mechanics/scenes.hpp"

namespace carom::test {
namespace {

using std::numbers::pi;

/// What ball 0, of radius 1, meets below the origin.
enum class Partner : unsigned char { ball, plane, mesh };
constexpr std::array kPartners{Partner::ball, Partner::plane, Partner::mesh};
constexpr double kModulus = 1e6;
constexpr double kEffectiveModulus = kModulus / (2 * (1 - 0.3 * 0.3));

double reduced_radius(Partner partner) { return partner == Partner::ball ? 0.75 : 1; }

Scene meeting(Partner partner, Cohesion cohesion, Material material, double speed, double mass) {
  material.youngs_modulus = kModulus;
  Scene scene{{.law = Hertz{.cohesion = cohesion}, .materials = {material}, .threads = 1},
              {{.center = {0, 0, 1}, .radius = 1, .velocity = {0, 0, -speed}, .mass = mass}}};
  if (partner == Partner::ball) scene.balls.push_back({.center = {0, 0, -3}, .radius = 3, .frozen = true});
  if (partner == Partner::plane) scene.options.walls = {{Plane{{}, {0, 0, 1}}}};
  // The ball meets the edge that the two share.
  if (partner == Partner::mesh)
    scene.options.walls = {
        {Mesh{{{{{-9, 0, 0}, {9, 0, 0}, {0, 9, 0}}}, {{{9, 0, 0}, {-9, 0, 0}, {0, -9, 0}}}}}}};
  return scene;
}

/// `visit(gap, pull)` at each step while a ball too heavy to be slowed is drawn out of a contact.
template <class Visit>
void pull_apart(Scene scene, double overlap, double stride, const Visit& visit) {
  scene.balls[0].center.z -= overlap;
  scene.balls[0].velocity.z = stride / scene.options.dt;
  World world = scene.world();
  for (world.step(); !world.contacts().empty(); world.step()) {
    ASSERT_EQ(world.contacts().size(), 1U);
    visit(-world.contacts()[0].depth, -world.contacts()[0].force.z);
  }
}

class Sticking : public RecordedErrors {};

TEST_F(Sticking, JkrHasItsPullOffForceAndSnapsAtItsGap) {
  constexpr double kEnergy = 5;
  for (const Partner partner : kPartners) {
    double strongest = 0;
    double widest = 0;
    pull_apart(meeting(partner, Cohesion::jkr, {.surface_energy = kEnergy}, 0, 1e12), 1e-3, 2e-6,
               [&](double gap, double pull) {
                 strongest = std::max(strongest, pull);
                 widest = gap;
               });
    const double radius = reduced_radius(partner);
    expect_within(1e-4, "pull-off force", strongest / (3 * pi * kEnergy * radius) - 1);
    expect_within(
        5e-3, "gap at the snap",
        widest / (0.75 * std::cbrt(radius * std::pow(2 * pi * kEnergy / kEffectiveModulus, 2))) - 1);
  }
}

// Thornton and Ning (1998): a contact loses 7.09 (w^5 R^4 / E^2)^(1/3), with the work of adhesion w.
TEST_F(Sticking, JkrHasItsStickingSpeed) {
  constexpr double kEnergy = 5;
  for (const Partner partner : kPartners) {
    const double loss = 7.09 * std::cbrt(std::pow(2 * kEnergy, 5) * std::pow(reduced_radius(partner), 4) /
                                         std::pow(kEffectiveModulus, 2));
    const double expected = std::sqrt(2 * loss);
    const auto sticks = [&](double speed) {
      Scene scene = meeting(partner, Cohesion::jkr, {.surface_energy = kEnergy}, speed, 1);
      scene.options.dt = 0.1 * suggest_dt(scene.world().balls(), scene.options);
      World world = scene.world();
      bool has_rebounded = false;
      for (world.step(); !world.contacts().empty(); world.step()) {
        if (has_rebounded && world.balls().vz[0] < 0) return true;
        has_rebounded = world.balls().vz[0] > 0;
      }
      return false;
    };
    double slow = 0.5 * expected;
    double fast = 1.6 * expected;
    for (int halving = 0; halving < 11; ++halving)
      (sticks(0.5 * (slow + fast)) ? slow : fast) = 0.5 * (slow + fast);
    expect_within(0.01, "sticking speed", slow / expected - 1);
  }
}

// Willett and others (2000) give it for half the gap, and Lian and others (1993) its end.
TEST_F(Sticking, ABridgeHasItsForceAndItsRuptureDistance) {
  const Material wet{.surface_tension = 0.07, .bridge_volume = 1e-3, .contact_angle = 0.4};
  for (const Partner partner : kPartners) {
    const double radius = 2 * reduced_radius(partner);
    double widest = 0;
    pull_apart(
        meeting(partner, Cohesion::liquid_bridge, wet, 0, 1e12), 1e-3, 1e-4, [&](double gap, double pull) {
          widest = gap;
          const double s = 0.5 * gap / std::sqrt(1e-3 / radius);
          if (gap > 0)
            expect_within(1e-9, "force",
                          pull * (1 + 2.1 * s + 10 * s * s) / (2 * pi * radius * 0.07 * std::cos(0.4)) - 1);
        });
    expect_within(2e-3, "rupture distance", widest / (1.2 * 0.1) - 1);
    Scene untouched = meeting(partner, Cohesion::liquid_bridge, wet, 0, 1);
    untouched.balls[0].center.z += 0.01;
    EXPECT_EQ(untouched.after(10).vz[0], 0);
  }
}

TEST_F(Sticking, SimplifiedJkrPullsOnTheCircleInWhichTheSurfacesMeet) {
  for (const Partner partner : kPartners) {
    pull_apart(meeting(partner, Cohesion::sjkr, {.cohesion_energy_density = 3e3}, 0, 1e12), 0.02, 1.3e-3,
               [&](double gap, double pull) {
                 const double d = 4 + gap;
                 const double to_circle = partner == Partner::ball ? (d * d + 1 - 9) / (2 * d) : 1 + gap;
                 const double push =
                     4.0 / 3 * kEffectiveModulus * std::sqrt(reduced_radius(partner)) * std::pow(-gap, 1.5);
                 expect_within(1e-9, "force", (pull + push) / (3e3 * pi * (1 - to_circle * to_circle)) - 1);
               });
  }
}

TEST_F(Sticking, TwistingFrictionBrakesATopAtItsRateAndStopsIt) {
  for (const Partner partner : kPartners) {
    Scene scene = meeting(partner, Cohesion::none, {.restitution = 0.1, .twisting_friction = 0.1}, 0, 2);
    scene.options.gravity = {0, 0, -10};
    scene.balls[0].spin.z = 5;
    World world = scene.world();
    world.step(1000);
    expect_within(1e-4, "braking",
                  (5 - world.balls().wz[0]) / (0.1 * reduced_radius(partner) * 10 / 0.4) - 1);
    world.step(3000);
    EXPECT_NEAR(world.balls().wz[0], 0, 1e-9);
  }
}

TEST(ContactAngles, MixByTheirMean) {
  Scene scene = meeting(Partner::plane, Cohesion::liquid_bridge,
                        {.surface_tension = 0.07, .bridge_volume = 1e-3, .contact_angle = 0}, 0, 1e12);
  scene.options.materials.push_back({.type = 2, .youngs_modulus = kModulus, .contact_angle = 1});
  scene.options.walls[0].type = 2;
  double widest = 0;
  pull_apart(scene, 1e-3, 1e-4, [&](double gap, double /*pull*/) { widest = gap; });
  EXPECT_NEAR(widest, 0.125, 2e-4);
}

TEST(Reach, AMovePastTheRuptureEndsABridgeWithoutALook) {
  Scene scene =
      meeting(Partner::ball, Cohesion::liquid_bridge, {.surface_tension = 1, .bridge_volume = 1e-3}, 1e-3, 1);
  scene.options.materials.push_back(
      {.type = 2, .youngs_modulus = 1, .surface_tension = 1, .bridge_volume = 1});
  World world = scene.world();
  world.step();
  world.set_center(0, {0, 0, 1.05});
  EXPECT_EQ(world.contact_count(), 1U);
  world.set_center(0, {0, 0, 1.15});
  world.set_center(0, {0, 0, 1.05});
  EXPECT_EQ(world.contact_count(), 0U);
}

TEST(Reach, ChangesNoPushInACrease) {
  Scene scene = meeting(Partner::plane, Cohesion::none, {.restitution = 0.5, .friction = 0.3}, 0, 1);
  scene.options.gravity = {3, 0, -10};
  scene.options.walls.push_back({Plane{{0.3, 0, 0}, {-0.1, 0, 1}}});
  const Balls plain = scene.after(2000);
  scene.options.bonds = {
      {.gap = 0.5, .youngs_modulus = 1, .tensile_strength = 1, .shear_strength = 1, .start = kNever}};
  EXPECT_GT(plain.x[0], 1);
  EXPECT_EQ(scene.after(2000).x, plain.x);
}

TEST(MaterialPairs, ReplaceTheMixedConstantsOfJustTheirTypes) {
  for (const std::uint32_t floor : {1U, 2U}) {
    Scene scene = meeting(Partner::plane, Cohesion::none, {.restitution = 0.9, .friction = 0.05}, 1, 1);
    scene.options.materials.push_back({.type = 2, .youngs_modulus = 5 * kModulus, .restitution = 0.6});
    scene.options.material_pairs = {{.types = {2, 1}, .restitution = 0.3}};
    scene.options.walls[0].type = floor;
    scene.options.dt = 1e-4;
    EXPECT_NEAR(scene.after(1000).vz[0], floor == 1 ? 0.9 : 0.3, 2e-3);
  }
}

TEST(Constants, ThatWouldBeIgnoredOrAreMissingAreNamed) {
  const auto expect_named = [](const char* name, const Law& law, Material material,
                               const std::vector<MaterialPair>& pairs = {}) {
    material.youngs_modulus = kModulus;
    const std::string message = error_message(
        [&] { const World world({.law = law, .materials = {material}, .material_pairs = pairs}); });
    EXPECT_NE(message.find(name), std::string::npos) << message;
  };
  expect_named("surface_energy needs", Hertz{}, {.surface_energy = 1});
  expect_named("surface_energy needs", Hertz{}, {}, {{.surface_energy = 1}});
  expect_named("surface_energy is missing", Hertz{.cohesion = Cohesion::jkr}, {});
  expect_named("needs the hertz law", Hooke{.cohesion = Cohesion::jkr}, {.surface_energy = 1});
  expect_named("cohesion_energy_density is missing", Hooke{.cohesion = Cohesion::sjkr}, {});
  expect_named("through each other", Hooke{.cohesion = Cohesion::sjkr}, {.cohesion_energy_density = 1e5});
  expect_named("bridge_volume is missing", Hertz{.cohesion = Cohesion::liquid_bridge},
               {.surface_tension = 1});
  expect_named("contact_angle needs", Hertz{.cohesion = Cohesion::jkr},
               {.surface_energy = 1, .contact_angle = 1});
  expect_named("contact_angle is 30", Hertz{.cohesion = Cohesion::liquid_bridge},
               {.surface_tension = 1, .bridge_volume = 1, .contact_angle = 30});
  expect_named("twisting_friction needs", Impulse{}, {.twisting_friction = 1});
  expect_named("bridge_volume needs", Impulse{}, {.bridge_volume = 1});
  expect_named("no material has type 3", Hertz{}, {}, {{.types = {1, 3}}});
  expect_named("given twice", Hertz{}, {}, {{}, {}});
}

}  // namespace
}  // namespace carom::test
