// The eight tests of Chung and Ooi, "Benchmark tests for verifying discrete element modelling codes at
// particle impact level" (2011). Each records its worst error for docs/reference/validation.md.
#include <cmath>
#include <numbers>

#include "geometry/mass.hpp"
#include "mechanics/recorded_errors.hpp"
#include "mechanics/scenes.hpp"

namespace carom::test {
namespace {

struct Solid {
  double modulus, poissons_ratio, density;

  double compliance() const { return (1 - poissons_ratio * poissons_ratio) / modulus; }
};

constexpr Solid kAluminum{7e10, 0.33, 2700};
constexpr Solid kAlumina{3.8e11, 0.23, 4000};
constexpr Solid kNylon{2.5e9, 0.4, 1000};

/// Ball 0 comes down onto a rigid plane, or onto another ball. Its spin is about y.
struct Blow {
  Solid solid;
  double radius, restitution, friction;
  double normal_speed, tangent_speed = 0, spin = 0;
  std::optional<Ball> other{};

  double mass() const { return ball_mass(radius, solid.density); }
};

struct Aftermath {
  Balls balls;
  double duration = 0, deepest = 0, strongest = 0;
};

/// At the suggested step.
Aftermath strike(const Blow& blow) {
  const Material material{1, blow.solid.modulus, blow.solid.poissons_ratio, blow.restitution, blow.friction};
  Scene scene{{.law = Hertz{}, .materials = {material, {.type = 2, .youngs_modulus = 1e30}}, .threads = 1},
              {{{0, 0, blow.radius},
                blow.radius,
                {blow.tangent_speed, 0, -blow.normal_speed},
                {0, blow.spin, 0},
                blow.mass()}}};
  blow.other ? scene.balls.push_back(*blow.other) : scene.options.walls.push_back({Plane{{}, {0, 0, 1}}, 2});
  scene.options.dt = suggest_dt(scene.world().balls(), scene.options);
  World world = scene.world();
  Aftermath after;
  for (world.step(); !world.contacts().empty(); world.step()) {
    const LiveContact contact = world.contacts()[0];
    after.deepest = std::max(after.deepest, contact.depth);
    after.strongest = std::max(after.strongest, contact.force.z);
    // It ends part of the way through the next step.
    const Balls balls = world.balls();
    after.duration = world.time() + contact.depth / (balls.vz[0] - (blow.other ? balls.vz[1] : 0));
  }
  after.balls = world.balls();
  return after;
}

class ChungAndOoi : public RecordedErrors {
 protected:
  /// Hertz's theory of an elastic impact, for the reduced modulus, radius and mass.
  void expect_hertz(const Aftermath& after, double modulus, double radius, double mass, double speed) {
    const double deepest = std::pow(15 * mass * speed * speed / (16 * modulus * std::sqrt(radius)), 0.4);
    expect_within(2e-3, "overlap", after.deepest / deepest - 1);
    expect_within(2e-3, "force",
                  after.strongest / (4.0 / 3 * modulus * std::sqrt(radius * deepest) * deepest) - 1);
    expect_within(2e-3, "duration", after.duration / (2.94328 * deepest / speed) - 1);
  }

  /// In a blow that slides throughout, friction gives its share of the normal impulse, and 7/2 of that in
  /// slip. The dashpot pulls at the very end, when there is no friction, so the impulse that counts is the
  /// one up to the fastest rebound. That has the same closed form for Hertz as for a linear spring.
  void expect_sliding(const Blow& blow, const Aftermath& after, double mass_share = 1) {
    const double log = std::log(blow.restitution);
    const double damping = -log / std::hypot(log, std::numbers::pi);
    const double fastest = std::exp(-2 * damping * std::acos(damping) / std::sqrt(1 - damping * damping));
    const double slip = blow.tangent_speed - blow.radius * blow.spin;
    const double lost = std::copysign(blow.friction * (1 + fastest) * blow.normal_speed * mass_share, slip);
    const double velocity_lost = blow.tangent_speed - after.balls.vx[0];
    expect_within(0.01, "tangential_velocity", velocity_lost / lost - 1);
    expect_within(0.01, "spin", (after.balls.wy[0] - blow.spin) * blow.radius / (2.5 * lost) - 1);
    expect_within(0.045, "against_rigid_theory",
                  velocity_lost / lost * (1 + fastest) / (1 + blow.restitution) - 1);
  }
};

TEST_F(ChungAndOoi, TwoElasticBallsMeetHeadOn) {
  for (const Solid solid : {Solid{4.8e10, 0.2, 2800}, Solid{2e10, 0.25, 2500}}) {
    Blow blow{solid, 0.01, 1, 0.35, 10};
    blow.other = {.center = {0, 0, -0.01}, .radius = 0.01, .velocity = {0, 0, 10}, .mass = blow.mass()};
    expect_hertz(strike(blow), 0.5 / solid.compliance(), 0.005, 0.5 * blow.mass(), 20);
  }
}

TEST_F(ChungAndOoi, AnElasticBallMeetsARigidPlane) {
  for (const Solid solid : {Solid{7e10, 0.3, 2699}, Solid{4e10, 0.35, 1800}}) {
    const Blow blow{solid, 0.1, 1, 0, 0.2};
    expect_hertz(strike(blow), 1 / solid.compliance(), 0.1, blow.mass(), 0.2);
  }
}

TEST_F(ChungAndOoi, ABallReboundsWithItsRestitution) {
  for (const Solid solid : {kAlumina, Solid{1.1e11, 0.25, 7870}}) {
    for (const double restitution : {0.2, 0.4, 0.6, 0.8, 1.0})
      expect_within(0.01, "rebound",
                    strike({solid, 0.0025, restitution, 0, 3.9}).balls.vz[0] / (3.9 * restitution) - 1);
  }
}

TEST_F(ChungAndOoi, ABallStrikesAPlaneAtOneSpeedAndManyAngles) {
  for (const Solid solid : {kAlumina, kAluminum}) {
    for (int degrees = 35; degrees <= 85; degrees += 10) {
      const double angle = degrees * std::numbers::pi / 180;
      const Blow blow{solid, 0.0025, 0.98, 0.092, 3.9 * std::cos(angle), 3.9 * std::sin(angle)};
      expect_sliding(blow, strike(blow));
    }
  }
}

TEST_F(ChungAndOoi, ABallStrikesAPlaneAtOneNormalSpeedAndManyTangentialOnes) {
  for (const Solid solid : {Solid{2.08e11, 0.3, 7850}, Solid{1e9, 0.4, 1400}}) {
    for (const double tangent_speed : {11.0, 20.0, 40.0, 70.0}) {
      const Blow blow{solid, 1e-5, 1, 0.3, 5, tangent_speed};
      expect_sliding(blow, strike(blow));
    }
    // Below that, Maw, Barber and Fawcett's theory has the contact stick and spring back, which reverses the
    // slip.
    const Balls stuck = strike({solid, 1e-5, 1, 0.3, 5, 4.5}).balls;
    EXPECT_LT(stuck.vx[0] - 1e-5 * stuck.wy[0], 0);
  }
}

TEST_F(ChungAndOoi, ASpinningBallStrikesAPlane) {
  for (const Solid solid : {kAluminum, kNylon}) {
    for (const double spin : {5.0, 10.0, 20.0}) {
      const Blow blow{solid, 0.1, 0.5, 0.4, 0.2, 0, spin};
      expect_sliding(blow, strike(blow));
    }
  }
}

TEST_F(ChungAndOoi, TwoBallsThatSpinLikeGearsDoNotRub) {
  for (const Solid solid : {kAluminum, Solid{1.2e11, 0.35, 8900}}) {
    for (const double spin : {0.1, 4.0, 20.0}) {
      Blow blow{solid, 0.1, 0.5, 0.4, 0.2, 0, spin};
      blow.other = {{0, 0, -0.1}, 0.1, {0, 0, 0.2}, {0, -spin, 0}, blow.mass()};
      const Balls balls = strike(blow).balls;
      expect_within(1e-12, "tangential_velocity", balls.vx[0] / (0.1 * spin));
      expect_within(1e-12, "spin", balls.wy[0] / spin - 1);
    }
  }
}

TEST_F(ChungAndOoi, ASpinningBallStrikesALargeAndHeavyOne) {
  for (const Solid solid : {kAluminum, kNylon}) {
    for (const double spin : {5.0, 10.0, 20.0}) {
      Blow blow{solid, 0.1, 0.5, 0.4, 0.2, 0, spin};
      const double heavy = ball_mass(0.5, 1000 * solid.density);
      blow.other = {.center = {0, 0, -0.5}, .radius = 0.5, .mass = heavy};
      expect_sliding(blow, strike(blow), heavy / (heavy + blow.mass()));
    }
  }
}

}  // namespace
}  // namespace carom::test
