// Drag, buoyancy and damping against closed forms.
#include <cmath>
#include <numbers>

#include "geometry/mass.hpp"
#include "mechanics/recorded_errors.hpp"
#include "mechanics/scenes.hpp"

namespace carom::test {
namespace {

class InAFluid : public RecordedErrors {};

TEST_F(InAFluid, ABallSinksAtItsTerminalSpeedUnderAnyLawAndStep) {
  constexpr Fluid kWater{.density = 1000, .viscosity = 1e-3, .velocity = {0.2, 0, 0}};
  for (const Law& law : {Law(Impulse{}), Law(Hooke{.kn = 1e-9})}) {
    for (const double radius : {1e-6, 1e-4, 3e-3}) {
      const Scene scene{{.gravity = {0, 0, -10}, .law = law, .fluid = kWater},
                        {{.radius = radius, .mass = ball_mass(radius, 2500)}}};
      const Balls balls = scene.after(3000);
      const double reynolds = -balls.vz[0] * 2 * radius * 1e6;
      const double drag = (24 / reynolds + 4 / std::sqrt(reynolds) + 0.4) * 500 * balls.vz[0] * balls.vz[0] *
                          std::numbers::pi * radius * radius;
      expect_within(1e-4, "drag at the terminal speed", drag / (10 * ball_mass(radius, 1500)) - 1);
      EXPECT_NEAR(balls.vx[0], 0.2, 1e-6);
    }
  }
}

TEST_F(InAFluid, AFineGrainFollowsTheFlowWhileOthersDivideTheSteps) {
  for (const Law& law : {Law(Impulse{}), Law(Hooke{.kn = 1e6})}) {
    const Scene scene{{.dt = 0.01, .law = law, .fluid = {.viscosity = 1e-3, .velocity = {0.01, 0, 0}}},
                      {{.center = {0, 5, 0}, .radius = 1e-6, .mass = 1e-14},
                       {{}, 0.5, {50, 0, 0}, {}, 1},
                       {{1.2, 0, 0}, 0.5, {}, {}, 1}}};
    World world = scene.world();
    for (int step = 1; step <= 6; ++step) {
      world.step();
      EXPECT_NEAR(world.balls().x[0], 1e-4 * step, 0.5e-4);
    }
    EXPECT_GT(world.stats().divided_steps, 0U);
  }
}

TEST_F(InAFluid, SpeedAndSpinDecayAtTheirRates) {
  Scene scene{{.dt = 1e-4, .law = Hooke{.kn = 1}, .fluid = {.viscosity = 0.1}},
              {{{}, 0.5, {1, 0, 0}, {0, 0, 1}, 1}}};
  expect_within(1e-3, "Stokes's drag",
                scene.after(10'000).vx[0] / std::exp(-6 * std::numbers::pi * 0.1 * 0.5) - 1);
  expect_within(1e-3, "Stokes's torque",
                scene.after(10'000).wz[0] / std::exp(-8 * std::numbers::pi * 0.1 * 0.125 / 0.1) - 1);
  scene.options.fluid = {};
  scene.options.damping.viscous = 2;
  EXPECT_NEAR(scene.after(10'000).vx[0], std::exp(-2), 1e-4);
  EXPECT_NEAR(scene.after(10'000).wz[0], std::exp(-2), 1e-4);
}

TEST_F(InAFluid, LocalDampingTakesItsShareOfTheForceAndBringsABallToRest) {
  const Scene scene{{.gravity = {0, 0, -10},
                     .law = Hooke{.kn = 1e3},
                     .damping = {.local = 0.7},
                     .walls = {{Plane{{}, {0, 0, 1}}}}},
                    {{.center = {0, 0, 2.5}, .radius = 0.5, .mass = 1}}};
  EXPECT_NEAR(scene.after(1000).vz[0], -3, 1e-2);
  EXPECT_NEAR(scene.after(5000).z[0], 0.49, 1e-6);
}

TEST_F(InAFluid, EnergyNeverRisesAndBuoyancyCountsInIt) {
  for (const Damping damping : {Damping{}, Damping{.viscous = 0.5}, Damping{.local = 0.3}}) {
    Scene scene = swarm_among_walls(soft_laws().back(), 1);
    scene.options.dt = 2e-4;
    scene.options.fluid = {.density = 3, .viscosity = 1e-3};
    scene.options.damping = damping;
    World world = scene.world();
    const double scale = world.measure().kinetic_energy;
    for (double least = total_energy(world); world.steps() < 4000; world.step(4)) {
      ASSERT_LT(total_energy(world) - least, 1e-4 * scale);
      least = std::min(least, total_energy(world));
    }
  }
}

}  // namespace
}  // namespace carom::test
