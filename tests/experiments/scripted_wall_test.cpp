#include <numbers>

#include "experiments/bed.hpp"
#include "geometry/frame.hpp"
#include "mechanics/recorded_errors.hpp"
#include "mechanics/scenes.hpp"

namespace carom::test {
namespace {

using ScriptedWall = RecordedErrors;

/// How far a ball rises off a plate whose acceleration peaks at so many times gravity.
double widest_gap(const Law& law, double peak) {
  constexpr double kRate = 2 * std::numbers::pi;
  const double amplitude = 10 * peak / (kRate * kRate);
  Wall plate = kFloor;
  plate.oscillation = {{0, 0, amplitude}, 1};
  World world({.dt = 2e-5, .gravity = {0, 0, -10}, .law = law, .walls = {plate}, .threads = 1});
  world.add({.center = {0, 0, 0.5}, .radius = 0.5, .velocity = {0, 0, kRate * amplitude}, .mass = 1});
  double widest = 0;
  double deepest = 0;
  for (int look = 0; look < 500; ++look) {
    world.step(100);
    EXPECT_NEAR(world.wall_poses()[0].position.z, amplitude * std::sin(kRate * world.time()), 1e-14);
    const double gap = world.balls().z[0] - 0.5 - world.wall_poses()[0].position.z;
    deepest = std::min(deepest, gap);
    widest = std::max(widest, gap - deepest);
  }
  return widest;
}

TEST_F(ScriptedWall, ThrowsABallOnceItsAccelerationPassesGravity) {
  for (const Law& law : {Law(Hooke{.kn = 1e7, .gamma_n = 3000}), Law(Impulse{0})}) {
    EXPECT_LT(widest_gap(law, 0.98), 4e-5);
    EXPECT_GT(widest_gap(law, 1.02), 2e-4);
    // It leaves where the plate falls away at g, and then flies freely.
    const double leaves = std::asin(0.5);
    double gap = 0;
    for (int k = 0; k < 4000; ++k) {
      const double turn = 1e-3 * k;
      gap = std::max(gap, 1 + 2 * std::cos(leaves) * turn - 0.5 * turn * turn - 2 * std::sin(leaves + turn));
    }
    expect_within(0.01, "flight_from_plate",
                  widest_gap(law, 2) / (10 * gap / (4 * std::numbers::pi * std::numbers::pi)) - 1);
  }
}

TEST_F(ScriptedWall, AsABeltBringsABallToTwoSeventhsOfItsSpeedAndStaysInPlace) {
  for (const Law& law : {Law(Hertz{4e6, 4e6, 2e4, 1e4, 0.5, 0, true}), Law(Impulse{0, 0.5})}) {
    World world({.dt = 1e-4,
                 .gravity = {0, 0, -10},
                 .law = law,
                 .walls = {{.shape = square_plate(3), .surface_velocity = {1, 0, 0.5}}},
                 .threads = 1});
    world.add({.center = {-0.1, 0, 0.5}, .radius = 0.5, .mass = 1});
    world.step(10'000);
    const Balls ball = world.balls();
    expect_within(2e-3, "belt_speed", ball.vx[0] / (2.0 / 7) - 1);
    expect_within(2e-3, "belt_slip", ball.vx[0] - 0.5 * ball.wy[0] - 1);
    EXPECT_EQ(world.wall_poses()[0], Pose{});
  }
}

TEST_F(ScriptedWall, WithPosesActsAsTheSameSteadyMotionAndThenStands) {
  for (const NamedLaw& law : soft_laws()) {
    Scene steady = swarm(law, 1);
    Mesh plate = square_plate(4);
    plate.pose.position = {0, 0, -1.8};
    Scene scripted = steady;
    steady.options.walls = {
        {.shape = plate, .velocity = {0, 1, 2}, .spin = {0.5, 0, 1}, .start = 0.05, .stop = 0.35}};
    scripted.options.walls = {{.shape = plate, .start = 0.05}};
    for (const double time : {0.0, 0.1, 0.3})
      scripted.options.walls[0].poses.push_back(
          {time, {time * Vec3{0, 1, 2}, rotation_by(time * Vec3{0.5, 0, 1})}});
    for (Scene* scene : {&steady, &scripted}) scene->options.dt = 3.1e-4;
    const Balls expected = steady.after(1500);
    const Balls found = scripted.after(1500);
    EXPECT_GT(std::ranges::min(found.z), -1.8);
    for (std::size_t row = 0; row < found.size(); ++row)
      EXPECT_NEAR(found.z[row], expected.z[row], 1e-7) << law.name;
  }
}

TEST_F(ScriptedWall, LosesNoBallHoweverFastItShakes) {
  for (const Law& law : {Law(Hooke{.kn = 1e3, .gamma_n = 20}), Law(Impulse{0.3})}) {
    const Wall box{.shape = Box{{0, 0, 0}, {5, 5, 8}}, .oscillation = {{1, 0.5, 2}, 3}};
    World world({.dt = 0.05, .law = law, .walls = {box}, .threads = 1});
    world.fill({kFewGrains.region, kFewGrains.grains, 20});
    world.step(20);
    const Vec3 shift = world.wall_poses()[0].position;
    EXPECT_EQ(world.measure(Box{shift, shift + Vec3{5, 5, 8}}).balls, 20U);
  }
}

TEST_F(ScriptedWall, IsRefusedByName) {
  const auto with = [](Wall wall) {
    wall.shape = kFloor.shape;
    return WorldOptions{.walls = {wall}};
  };
  expect_refusal("wall 0: the oscillation needs a frequency", with({.oscillation = {{0, 0, 1}}}));
  expect_refusal("pose 1 is at time 1; it must come after", with({.poses = {{1}, {1}}}));
  expect_refusal("pose 0 is at time 0 and moves", with({.poses = {{0, {{1, 0, 0}}}}}));
  expect_refusal("either poses, or a velocity", with({.velocity = {1, 0, 0}, .poses = {{1}}}));
  expect_refusal("only a steady spin can tilt it", with({.poses = {{1, {{}, {1, 1, 0, 0}}}}}));
  WorldOptions mirrors = with({.oscillation = {{0, 0, 1}, 1}});
  mirrors.law = Reflect{};
  expect_refusal("under the reflect law", mirrors);
}

}  // namespace
}  // namespace carom::test
