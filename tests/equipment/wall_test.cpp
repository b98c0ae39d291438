#include <gtest/gtest.h>

#include <numbers>

#include "equipment/plant.hpp"
#include "error_message.hpp"
#include "numeric/portable_math.hpp"
#include "walls/wall_changes.hpp"
#include "walls/wall_triangles.hpp"

namespace carom::test {
namespace {

walls::MovingWall at_time(double time, const Wall& wall) {
  walls::MovingWall moving(wall, PeriodicCell(), "wall");
  moving.set_time(time);
  return moving;
}

std::vector<Triangle> triangles_at(double time, const Wall& wall) {
  return triangles_of(at_time(time, wall).placed(), {});
}

TEST(Wall, TouchesWhereTheClosedFormSays) {
  struct Case {
    WallShape shape;
    Vec3 center;
    std::size_t contacts;
    double depth;
  };
  const Box box{{0, 0, 0}, {4, 4, 4}};
  const Cylinder pipe{{0, 0, 0}, {0, 0, 4}, 2};
  const Cylinder can{{0, 0, 0}, {0, 0, 4}, 2, true};
  const Cone funnel{{0, 0, 0}, {0, 0, 4}, 0, 4};
  const double diagonal = 0.5 - 0.3 * std::sqrt(2);
  for (const auto& [shape, center, count, depth] : std::vector<Case>{{box, {0.4, 0.4, 0.4}, 3, 0.1},
                                                                     {box, {-0.3, -0.3, 2}, 1, diagonal},
                                                                     {box, {-0.4, 0.1, 0.1}, 1, 0.1},
                                                                     {box, {2, 2, 2}, 0, 0},
                                                                     {pipe, {0, 1.6, 0.2}, 1, 0.1},
                                                                     {pipe, {-2.4, 0, 2}, 1, 0.1},
                                                                     {pipe, {2.3, 0, 4.3}, 1, diagonal},
                                                                     {pipe, {0, 0, 0}, 0, 0},
                                                                     {can, {0, 1.6, 0.4}, 2, 0.1},
                                                                     {can, {1.9, 0, 4.4}, 1, 0.1},
                                                                     {funnel, {1.4, 0, 2}, 1, diagonal},
                                                                     {funnel, {0, 0, 0.6}, 2, diagonal},
                                                                     {funnel, {0, 0, -0.4}, 1, 0.1}}) {
    const auto contacts = contacts_of_ball_at(center, shape);
    EXPECT_EQ(contacts.size(), count) << center.x << ' ' << center.y << ' ' << center.z;
    for (const LiveContact& contact : contacts) EXPECT_NEAR(contact.depth, depth, 1e-15);
  }
}

TEST(Wall, LoadsAddUpToTheWeightAndItsMoment) {
  for (const Law& law : {every_law()[1], every_law()[2], every_law()[3]}) {
    World world({.dt = 1e-3,
                 .gravity = {0, 0, -10},
                 .law = law,
                 .walls = {{Cylinder{{5, 0, 1}, {5, 0, 9}, 1.6}},
                           {Cone{{5, 0, 0}, {5, 0, 1}, 0.8, 1.6}},
                           {flat_mesh(8, 9)}}});
    world.fill({.region = Cylinder{{5, 0, 1}, {5, 0, 5}, 1.6}, .grains = {.sizes = 0.4}, .count = 25});
    world.step(8000);
    const Balls balls = world.balls();
    WallLoad unbalanced;
    double weight = 0;
    for (std::size_t row = 0; row < balls.size(); ++row) {
      weight += 10 * balls.mass[row];
      unbalanced.force.z += 10 * balls.mass[row];
      unbalanced.torque += cross(center_of(balls, row), {0, 0, 10 * balls.mass[row]});
    }
    // A pile of hard balls trembles, so its loads are averaged, and some of them go into its momentum.
    const Vec3 momentum = world.measure().momentum;
    world.restart_averages();
    world.step(500);
    unbalanced.force += (world.measure().momentum - momentum) / 0.5;
    for (const auto& [force, torque] : world.mean_wall_loads())
      unbalanced = {unbalanced.force + force, unbalanced.torque + torque};
    EXPECT_LT(length(unbalanced.force), 1e-4 * weight) << law.index();
    EXPECT_LT(length(unbalanced.torque), 0.01 * weight) << law.index();
  }
}

TEST(Wall, ThatMovesBatsAnElasticBallToTwiceItsSpeedAndFeelsTheMomentum) {
  for (const Law& law : {Law{Impulse{}}, Law{Hooke{.kn = 1e4}}, Law{Hertz{.kn = 1e5}}}) {
    for (const WallShape& shape : {WallShape{Plane{{}, {0, 0, 1}}}, WallShape{flat_mesh(2, 5)}}) {
      World world({.dt = 1e-4, .law = law, .walls = {{.shape = shape, .velocity = {0, 0, 3}, .start = 0.1}}});
      world.add({.center = {0, 0, 1}, .radius = 0.5, .mass = 2});
      double impulse = 0;
      for (int step = 0; step < 4000; ++step) {
        world.step();
        impulse += 1e-4 * world.wall_loads()[0].force.z;
      }
      EXPECT_NEAR(world.balls().vz[0], 6, 1e-3) << law.index();
      EXPECT_NEAR(impulse, -12, 2e-3) << law.index();
    }
  }
}

TEST(Wall, AsABeltBringsABallToTwoSeventhsOfItsSpeed) {
  for (const Law& law : {every_law()[1], every_law()[2]}) {
    World world({.dt = 1e-3,
                 .gravity = {0, 0, -10},
                 .law = law,
                 .walls = {{.shape = Plane{{}, {0, 0, 1}}, .velocity = {7, 0, 0}}}});
    world.add({.center = {0, 0, 0.5}, .radius = 0.5});
    world.step(2000);
    EXPECT_NEAR(world.balls().vx[0], 2, 1e-3);
  }
}

TEST(Wall, AsATurntableSendsABallRoundAtTwoSeventhsOfItsRate) {
  World world({.dt = 1e-3,
               .gravity = {0, 0, -10},
               .law = kSand,
               .walls = {{.shape = flat_mesh(9, 11), .spin = {0, 0, 3.5}}}});
  world.add({.center = {2, 0, 0.4997}, .radius = 0.5, .velocity = {0, 2, 0}, .spin = {10, 0, 0}});
  world.step(1571);
  EXPECT_NEAR(length(center_of(world.balls(), 0) - Vec3{0, 2, 0.5}), 0, 0.01);
}

TEST(Wall, RepeatsWithTheCellWhereverItIsOrGoes) {
  for (const double laps : {0.0, -3.0}) {
    const Box paddle{{7 + 10 * laps, -1, -1}, {8 + 10 * laps, 1, 1}};
    World world({.law = Impulse{},
                 .walls = {{.shape = paddle, .velocity = {10, 0, 0}}},
                 .domain = {.period = {10, 0, 0}}});
    world.add({.center = {6, 0, 0}, .radius = 0.5});
    world.step(740);
    EXPECT_EQ(world.balls().vx[0], 0);
    world.step(20);
    EXPECT_EQ(world.balls().vx[0], 20);
  }
}

TEST(Wall, ThatSpinsIsTheSameAcrossASeamAsInOpenSpace) {
  const auto rub = [](double x, Vec3 period) {
    const Wall roller{
        .shape = Cylinder{{1.1, -9, 0}, {1.1, 9, 0}, 1}, .spin = {0, 0.01, 0}, .pivot = {1.1, 0, 0}};
    World world({.law = kSand, .walls = {roller}, .domain = {.period = period}});
    world.add({.center = {x, 0, 0}, .radius = 0.5});
    world.step(3);
    return world.wall_loads()[0].torque.y;
  };
  EXPECT_NEAR(rub(9.625, {10, 0, 0}) / rub(-0.375, {}), 1, 1e-6);
}

TEST(Wall, IsGoneFromItsTimeOn) {
  World world({.dt = 1e-3,
               .gravity = {0, 0, -10},
               .law = kSand,
               .walls = {{.shape = flat_mesh(2, 2), .remove_at = 1}}});
  world.add({.center = {0, 0, 0.5}, .radius = 0.5});
  world.step(999);
  EXPECT_NEAR(world.balls().z[0], 0.5, 1e-3);
  world.step(1001);
  EXPECT_NEAR(world.balls().z[0], 0.5 - 5, 0.01);
  EXPECT_EQ(world.wall_loads()[0].force, Vec3{});
}

TEST(Wall, IsDrawnWhereItHasMovedTo) {
  const Wall wall{.shape = Mesh{{{{{2, 0, 0}, {3, 0, 0}, {2, 0, 1}}}}},
                  .velocity = {0, 0, 1},
                  .spin = {0, 0, std::numbers::pi / 4},
                  .pivot = {1, 0, 0},
                  .stop = 2,
                  .remove_at = 9};
  EXPECT_EQ(triangles_at(5, wall), (std::vector<Triangle>{{{{1, 1, 2}, {1, 2, 2}, {1, 1, 3}}}}));
  EXPECT_FALSE(at_time(9, wall).is_present());
}

TEST(Wall, TurnsByASineAndCosineThatMatchTheLibrarys) {
  for (int k = -1000; k <= 1000; ++k) {
    const double turns = k / 337.0;
    const auto [sine, cosine] = portable::sin_cos(turns);
    EXPECT_NEAR(sine, static_cast<double>(std::sin(2 * std::numbers::pi_v<long double> * turns)), 0x1p-51);
    EXPECT_NEAR(cosine, static_cast<double>(std::cos(2 * std::numbers::pi_v<long double> * turns)), 0x1p-51);
  }
}

TEST(Wall, IsRefusedWithItsNumberAndTheCause) {
  const auto refusal = [](const Wall& wall) {
    return error_message([&] { World({.walls = {wall}, .domain = {.period = {9, 0, 0}}}); });
  };
  EXPECT_EQ(refusal({Cylinder{{}, {}, 1}}), "wall 0: from and to are the same point, so there is no axis");
  EXPECT_EQ(refusal({.shape = Plane{{}, {0, 0, 1}}, .spin = {0, 1, 0}}),
            "wall 0: the plane would turn to face along the periodic x axis, so it has no inside");
  EXPECT_EQ(refusal({.shape = Box{}, .start = 2, .stop = 1}),
            "wall 0: stop is 1; it must not be before the start of 2");
}

TEST(Wall, WithoutAPivotSpinsInPlace) {
  const Vec3 middle{10, 20, 0};
  Mesh plate = flat_mesh(3, 2);
  plate.pose.position = middle;
  for (const WallShape& shape : std::vector<WallShape>{
           Cylinder{{10, 20, 0}, {10, 20, 4}, 3, true}, Cone{{10, 20, 0}, {10, 20, 4}, 3, 4, true},
           Box{{7, 17, 0}, {13, 23, 4}}, Plane{middle, {0, 0, 1}}, plate}) {
    World world({.gravity = {0, 0, -10}, .law = kSand, .walls = {{.shape = shape, .spin = {0, 0, 2}}}});
    world.add({.center = {10, 20, 0.5}, .radius = 0.5});
    world.step(1000);
    EXPECT_LT(length(center_of(world.balls(), 0) - Vec3{10, 20, 0.5}), 1e-3) << shape.index();
  }
}

TEST(Wall, ThatIsAMeshFarFromItsOwnOriginNeedsAPivotToSpin) {
  Wall wall{.shape = Mesh{{{{{5, 5, 0}, {6, 5, 0}, {5, 6, 0}}}}}, .spin = {0, 0, 1}};
  EXPECT_NE(error_message([&] { World({.walls = {wall}}); }).find("give a pivot"), std::string::npos);
  wall.pivot.x = 5;
  EXPECT_NO_THROW(World({.walls = {wall}}));
}

TEST(Wall, ThatIsMovedToWhereItHasComeGoesOnAsItWouldHave) {
  const Mesh mesh{{{{{-1, -1, 0}, {2, -1, 0}, {0, 2, 1}}}}, 2, {{1, 2, 3}, {1, 2, 0, 1}}};
  for (const WallShape& shape : {WallShape(Box{{0, 0, 0}, {1, 2, 3}}), WallShape(mesh)}) {
    const Wall wall{.shape = shape, .velocity = {1, 0, 2}, .spin = {0.3, 1, -0.5}};
    walls::MovingWall moving = at_time(0.7, wall);
    for (const double duration : {0.6, 0.7}) {
      walls::MovingWall next = at_time(duration, wall);
      next.set_state(walls::state_after(moving, next));
      moving = next;
    }
    const std::vector<Triangle> expected = triangles_at(2, wall);
    const std::vector<Triangle> found = triangles_of(moving.placed(), {});
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t k = 0; k < 3 * found.size(); ++k)
      EXPECT_LT(length(found[k / 3][k % 3] - expected[k / 3][k % 3]), 1e-13);
  }
}

}  // namespace
}  // namespace carom::test
