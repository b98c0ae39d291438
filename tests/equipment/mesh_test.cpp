#include <gtest/gtest.h>

#include <algorithm>

#include "equipment/plant.hpp"
#include "error_message.hpp"

namespace carom::test {
namespace {

TEST(Mesh, GivesOneContactOnAFaceAnEdgeOrAVertex) {
  for (const int cells : {2, 64}) {
    for (const Vec3 center :
         {Vec3{0.7, 0.2, 0.4}, Vec3{0.5, 0.5, 0.4}, Vec3{0, 0, 0.4}, Vec3{0, 0.3, -0.4}}) {
      const auto contacts = contacts_of_ball_at(center, flat_mesh(2, cells));
      ASSERT_EQ(contacts.size(), 1U);
      EXPECT_NEAR(contacts[0].depth, 0.1, 1e-15);
      EXPECT_NEAR(contacts[0].normal.z, center.z > 0 ? -1 : 1, 1e-15);
    }
  }
}

TEST(Mesh, GivesOneContactOnARidgeAndTwoInAValley) {
  const auto ridge =
      contacts_of_ball_at({0, 0.1, 0.4}, terrain(2, 8, [](double x, double) { return -std::abs(x); }));
  ASSERT_EQ(ridge.size(), 1U);
  EXPECT_NEAR(ridge[0].depth, 0.1, 1e-15);
  const auto valley =
      contacts_of_ball_at({0, 0, 0.6}, terrain(2, 32, [](double x, double) { return std::abs(x); }));
  ASSERT_EQ(valley.size(), 2U);
  for (const LiveContact& contact : valley) EXPECT_NEAR(contact.depth, 0.5 - 0.6 / std::sqrt(2), 1e-15);
  EXPECT_NEAR(valley[0].normal.x, -valley[1].normal.x, 1e-15);
}

TEST(Mesh, CarriesARollingBallAsAPlaneDoesWhateverIsRepeatedOrDegenerate) {
  Mesh floor = flat_mesh(8, 40);
  const std::vector<Triangle> once = floor.triangles;
  for (const auto& [a, b, c] : once)
    floor.triangles.insert(floor.triangles.end(), {{c, b, a}, {a, a, a}, {a, b, 0.5 * (a + b)}});
  for (const Law& law : every_law()) {
    const auto roll = [&](const WallShape& shape) {
      World world(
          {.dt = 1e-3, .gravity = {2, 2, -10}, .law = law, .walls = {{shape}}, .record_events = true});
      world.add({.center = {-4, -4, 0.4999}, .radius = 0.5, .velocity = {1, 1, 0}});
      world.step(2000);
      return std::pair(world.balls(), world.take_events());
    };
    const auto [on_plane, plane_events] = roll(Plane{{}, {0, 0, 1}});
    const auto [on_mesh, mesh_events] = roll(floor);
    EXPECT_GT(on_plane.x[0], -1);
    EXPECT_NEAR(length(center_of(on_mesh, 0) - center_of(on_plane, 0)), 0, 1e-9) << law.index();
    EXPECT_NEAR(on_mesh.wy[0], on_plane.wy[0], 1e-9);
    EXPECT_EQ(mesh_events, plane_events);
  }
}

TEST(Mesh, InFloatsAndTiltedIsStillFlat) {
  Mesh slope = terrain(4, 30, [](double x, double y) {
    return static_cast<double>(static_cast<float>(100 + 0.3 * x + 0.1 * y));
  });
  World world({.dt = 1e-3, .gravity = {0, 0, -10}, .law = kSand, .walls = {{slope}}, .record_events = true});
  world.add({.center = {2, 1, 100.7 + 0.4998 * std::sqrt(1.1)}, .radius = 0.5});
  world.step(1800);
  EXPECT_LT(world.balls().x[0], 0);
  EXPECT_EQ(world.take_events().size(), 1U);
}

TEST(Mesh, IsScaledThenTurnedThenMoved) {
  Mesh mesh = flat_mesh(1, 2);
  mesh.scale = 3;
  mesh.pose = {{10, 0, 0}, {1, 0, 1, 0}};
  const auto contacts = contacts_of_ball_at({10.25, 2.9, -2.9}, mesh);
  ASSERT_EQ(contacts.size(), 1U);
  EXPECT_EQ(contacts[0].normal, (Vec3{-1, 0, 0}));
  EXPECT_EQ(contacts[0].depth, 0.25);
  EXPECT_TRUE(contacts_of_ball_at({10.25, 3.5, 0}, mesh).empty());
}

TEST(Mesh, FindsTheNearestPointThatSamplingFinds) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Random random(3, seed);
    const Triangle triangle{random.in_unit_cube(), random.in_unit_cube(), random.in_unit_cube()};
    const Vec3 center = random.in_unit_cube();
    constexpr int kSamples = 100;
    double nearest = HUGE_VAL;
    for (int i = 0; i <= kSamples; ++i) {
      for (int j = 0; i + j <= kSamples; ++j) {
        const Vec3 point = (i * triangle[0] + j * triangle[1] + (kSamples - i - j) * triangle[2]) / kSamples;
        nearest = std::min(nearest, length(point - center));
      }
    }
    const auto contacts = contacts_of_ball_at(center, Mesh{{triangle}});
    const double distance = contacts.empty() ? 0.5 : 0.5 - contacts[0].depth;
    EXPECT_LE(distance, nearest + 1e-12);
    EXPECT_GE(distance, std::min(nearest, 0.5) - 0.01);
  }
}

TEST(Mesh, IsContinuousAcrossAPeriodicSeam) {
  const auto roll = [](const WallShape& shape) {
    World world({.dt = 1e-3,
                 .gravity = {3, 1, -10},
                 .law = kSand,
                 .walls = {{shape}},
                 .domain = {.period = {4, 4, 0}, .origin = {-2, -2, 0}}});
    world.add({.center = {0, 0, 0.5}, .radius = 0.5});
    world.step(3000);
    return center_of(world.balls(), 0);
  };
  const Vec3 on_plane = roll(Plane{{}, {0, 0, 1}});
  EXPECT_GT(on_plane.x, 8);
  EXPECT_NEAR(length(roll(flat_mesh(2, 7)) - on_plane), 0, 1e-9);
}

TEST(Mesh, TurnsBackABallThatWouldPassItInOneStep) {
  World world({.dt = 1e-3, .walls = {{flat_mesh(1, 1)}}});
  world.add({.center = {0, 0, 9}, .radius = 0.5, .velocity = {0, 0, -6e4}});
  world.step();
  EXPECT_NEAR(world.balls().z[0], 52, 0.2);
}

TEST(Mesh, WithoutAnAreaOrWithANanIsRefused) {
  EXPECT_EQ(error_message([] { World({.walls = {{Mesh{{Triangle{}}}}}}); }),
            "wall 0: the mesh has no triangle with an area");
  Mesh mesh = flat_mesh(1, 1);
  mesh.triangles[1][2].y = std::nan("");
  EXPECT_TRUE(error_message([&] { World({.walls = {{mesh}}}); }).starts_with("wall 0: triangle 1:"));
}

}  // namespace
}  // namespace carom::test
