#include <numbers>

#include "experiments/bed.hpp"
#include "geometry/frame.hpp"
#include "mechanics/recorded_errors.hpp"
#include "mechanics/scenes.hpp"

namespace carom::test {
namespace {

using FreeWall = RecordedErrors;

const Plane kLid{{0, 0, 8}, {0, 0, -1}};

TEST_F(FreeWall, AsALidComesToRestWithItsWeightOnTheFloor) {
  for (const double mass : {200.0, 0.05}) {
    WorldOptions options = bed_options();
    options.walls.push_back({.shape = kLid, .mass = mass, .free = "z", .force = {0, 0, -300}});
    options.stages = {{.duration = 30, .until = Condition{}}};
    World world(options);
    world.fill(kFewGrains);
    world.run();
    EXPECT_LT(world.time(), 29);
    const std::vector<WallLoad> loads = world.wall_loads();
    expect_within(0.01, "lid_load", loads[1].force.z / (10 * mass + 300) - 1);
    expect_within(0.01, "lid_load", -loads[0].force.z / (10 * (mass + mass_of(world)) + 300) - 1);
    EXPECT_EQ(world.measure(Box{{0, 0, 0}, {5, 5, 8 + world.wall_poses()[1].position.z}}).balls, 110U);
  }
}

TEST_F(FreeWall, BouncesOffABallAsTheirMassesAndRestitutionSay) {
  for (const double mass : {1e-3, 1.0, 30.0}) {
    World world({.dt = 1e-4,
                 .law = Hertz{},
                 .materials = {{.youngs_modulus = 1e6, .restitution = 0.6}},
                 .walls = {{.shape = kFloor.shape, .velocity = {0, 0, 1}, .mass = mass}}});
    world.add({.center = {0, 0, 0.51}, .radius = 0.5, .mass = 1});
    world.step(1000);
    const double ball = world.balls().vz[0];
    const double wall = world.state().walls[0].velocity.z;
    EXPECT_NEAR((ball + mass * wall) / mass, 1, 1e-12);
    expect_within(0.02, "free_wall_restitution", (ball - wall) / 0.6 - 1);
  }
}

TEST_F(FreeWall, TakesTheImpulseOfBallsTooSoftToStopIt) {
  for (const double mass : {0.05, 1.0, 30.0}) {
    World world({.dt = 1e-3,
                 .law = Hooke{.kn = 1e-3},
                 .walls = {{.shape = kFloor.shape, .velocity = {0, 0, 1}, .mass = mass}}});
    world.add(Balls{
        .x = {0, 2, 4}, .y = {0, 0, 0}, .z = {0.6, 0.6, 0.6}, .radius = {0.5, 0.5, 0.5}, .mass = {1, 1, 1}});
    world.step(3000);
    const Measures balls = world.measure();
    const double wall = world.state().walls[0].velocity.z;
    EXPECT_GT(balls.momentum.z, std::min(mass, 1.0));
    EXPECT_NEAR((balls.momentum.z + mass * wall) / mass, 1, 1e-12);
    EXPECT_NEAR((balls.kinetic_energy + balls.elastic_energy) / (0.5 * mass) + wall * wall, 1, 1e-3);
  }
}

TEST_F(FreeWall, OnAHingeSwingsAsAPendulum) {
  // A square of side 2, about one edge. It starts turned by a little.
  Mesh flap = square_plate(1);
  flap.pose = {{0, 0, -1}, {1, 1, 0, 0}};
  World world(
      {.dt = 1e-3,
       .gravity = {0, 0, -10},
       .law = Hooke{.kn = 1},
       .walls = {{.shape = flap, .spin = {1e-3, 0, 0}, .pivot = {0, 0, 0}, .mass = 3, .free_spin = "x"}}});
  const double rate = std::sqrt(10 / (4.0 / 3));
  for (int look = 0; look < 10; ++look) {
    world.step(300);
    const Pose pose = world.wall_poses()[0];
    EXPECT_LT(length(pose.position), 1e-15);
    expect_within(1e-4, "pendulum", angle_of(pose.rotation).x * rate / 1e-3 - std::sin(rate * world.time()));
  }
}

TEST_F(FreeWall, ThatTumblesAmongBallsKeepsBothMomenta) {
  for (const NamedLaw& law : {soft_laws()[2], soft_laws()[5]}) {
    Scene scene = swarm(law, 2);
    const Vec3 center{0, 0, -2.3};
    const Vec3 moments{9, 14, 20};
    scene.options.walls = {{.shape = Box{center - Vec3{2, 1.5, 0.5}, center + Vec3{2, 1.5, 0.5}},
                            .velocity = {0.3, 0, 3},
                            .spin = {0.4, -0.2, 1},
                            .mass = 10,
                            .free = "xyz",
                            .free_spin = "xyz",
                            .inertia = moments}};
    World world = scene.world();
    const auto momenta = [&] {
      const State state = world.state();
      const WallState& wall = state.walls[0];
      const Frame frame = Frame::of(wall.move);
      const Vec3 spin = frame.direction_in(wall.spin);
      Vec3 angular = cross(frame.point_out(center), 10 * wall.velocity) +
                     frame.direction_out({moments.x * spin.x, moments.y * spin.y, moments.z * spin.z});
      const Balls& balls = state.balls;
      for (std::size_t k = 0; k < balls.size(); ++k) {
        angular += balls.mass[k] *
                   (cross({balls.x[k], balls.y[k], balls.z[k]}, {balls.vx[k], balls.vy[k], balls.vz[k]}) +
                    (0.4 * balls.radius[k] * balls.radius[k]) * spin_of(balls, k));
      }
      return std::pair(world.measure().momentum + 10 * wall.velocity, angular);
    };
    const auto before = momenta();
    world.step(1500);
    EXPECT_LT(world.state().walls[0].velocity.z, 2);
    EXPECT_LT(length(momenta().first - before.first), 1e-11);
    EXPECT_LT(length(momenta().second - before.second), 1e-10);
  }
}

TEST_F(FreeWall, WithAServoHoldsItsStressWhileTheSampleIsSqueezed) {
  constexpr double kStress = 100;
  WorldOptions options = bed_options();
  std::tie(options.gravity, options.domain) = std::pair(Vec3{}, Domain{});
  options.walls = box_walls({{0, 0, 0}, {5, 5, 8}});
  for (const std::size_t side : {1, 3, 5}) options.walls[side].servo = {.stress = kStress};
  options.walls[5].name = "top";
  options.stages = {{.duration = 20, .until = Condition{}},
                    {.duration = 3, .walls = {{.velocity = {0, 0, -0.1}, .name = "top"}}}};
  World world(options);
  world.fill(kFewGrains);
  const auto expect_stress = [&](std::size_t axis, const std::vector<WallLoad>& loads) {
    const std::vector<Pose> poses = world.wall_poses();
    const Vec3 size = Vec3{5, 5, 8} + poses[1].position + poses[3].position + poses[5].position;
    expect_within(0.01, "servo_stress",
                  loads[2 * axis + 1].force[axis] * size[axis] / (size.x * size.y * size.z) / kStress - 1);
  };
  world.run_stage();
  EXPECT_LT(world.time(), 19);
  for (std::size_t axis = 0; axis < 3; ++axis) expect_stress(axis, world.wall_loads());
  while (world.stage() < 2) {
    world.restart_averages();
    world.run_stage(600);
    for (std::size_t axis = 0; axis < 2; ++axis) expect_stress(axis, world.mean_wall_loads());
  }
}

TEST_F(FreeWall, WithAServoFindsItsAreaInACellOrATube) {
  for (const bool is_tube : {false, true}) {
    WorldOptions options = bed_options();
    options.walls.push_back({.shape = kLid, .servo = Servo{.stress = 50}});
    if (is_tube) options.domain = {};
    if (is_tube) options.walls.push_back({Cylinder{{2.5, 2.5, -1}, {2.5, 2.5, 9}, 3.6}});
    options.stages = {{.duration = 8}};
    World world(options);
    world.fill(kFewGrains);
    world.run();
    expect_within(0.01, "servo_stress",
                  world.wall_loads()[1].force.z / (50 * (is_tube ? std::numbers::pi * 3.6 * 3.6 : 25)) - 1);
  }
}

TEST_F(FreeWall, WithAServoFindsItsAreaInAContainerWithNoOtherPlane) {
  World world({.law = Hooke{.kn = 1e4, .gamma_n = 50},
               .walls = {{Box{{0, 0, 0}, {3, 2, 9}}},
                         {.shape = Plane{{0, 0, 1}, {0, 0, -1}}, .servo = Servo{.stress = 5}}}});
  world.add({.center = {1, 1, 0.5}, .radius = 0.5});
  world.step(3000);
  EXPECT_NEAR(world.wall_loads()[1].force.z, 5 * 3 * 2, 0.3);
}

TEST_F(FreeWall, ThatWouldLeaveTheRangeOfNumbersIsStoppedInAStateThatCanBeRestored) {
  for (const Wall& wall :
       {Wall{.shape = kLid, .mass = 1e-100, .force = {0, 0, 1e100}}, Wall{.shape = kLid,
                                                                          .mass = 1,
                                                                          .free_spin = "z",
                                                                          .torque = {0, 0, 1},
                                                                          .inertia = Vec3{1, 1, 1e-200}}}) {
    World world({.law = Hooke{.kn = 1}, .walls = {wall}});
    EXPECT_EQ(error_message([&] { world.step(3); }), "step 1: wall 0 would fly past 1e150, and was stopped");
    World restored(world.options());
    restored.restore(world.state());
    EXPECT_EQ(restored.wall_poses(), world.wall_poses());
  }
}

TEST_F(FreeWall, IsRefusedByName) {
  const auto with = [](const Wall& wall) { return WorldOptions{.law = Hooke{.kn = 1}, .walls = {wall}}; };
  expect_refusal("needs the hooke or hertz law", WorldOptions{.walls = {{.shape = kLid, .mass = 1}}});
  expect_refusal("wall 0: force needs a mass", with({.shape = kLid, .force = {0, 0, 1}}));
  expect_refusal("at least 1e-150", with({.shape = kLid, .mass = 1e-200}));
  expect_refusal("some of the letters", with({.shape = kLid, .mass = 1, .free = "up"}));
  expect_refusal("along no free axis", with({.shape = kLid, .mass = 1, .free = "x", .force = {0, 0, 1}}));
  expect_refusal("along an axis that is free",
                 with({.shape = kLid, .oscillation = {{0, 0, 1}, 1}, .mass = 1}));
  expect_refusal("needs an inertia", with({.shape = kLid, .mass = 1, .free_spin = "z"}));
  expect_refusal("give the servo an area", with({.shape = kLid, .servo = Servo{.stress = 1}}));
  expect_refusal("one of force and stress", with({.shape = kLid, .servo = Servo{}}));
  expect_refusal("needs a direction", with({.shape = square_plate(1), .servo = Servo{.force = 1}}));
  expect_refusal(
      "leave the pivot out",
      with({.shape = square_plate(1), .pivot = {1, 0, 0}, .mass = 1, .free = "x", .free_spin = "y"}));
}

}  // namespace
}  // namespace carom::test
