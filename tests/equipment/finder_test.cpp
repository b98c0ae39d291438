#include <gtest/gtest.h>

#include <set>

#include "bvh/every_shape.hpp"
#include "carom/world.hpp"
#include "walls/seams.hpp"
#include "walls/wall_finder.hpp"

namespace carom::test {
namespace {

/// Pegs, boxes and tubes of triangles, of which some move and some are longer than a period.
std::vector<Wall> many_walls(Scatter& random, std::size_t count) {
  std::vector<Wall> walls;
  while (walls.size() < count) {
    const Vec3 place = random.in_cube({-20, -20, -20}, 50);
    const Vec3 along = random.log_between(1, 40) * random.direction();
    const std::array<WallShape, 3> shapes{Cylinder{place, place + along, 0.4, true},
                                          Box{place, random.in_cube(place, 3)},
                                          Mesh{tube(along, 1, 2, 40), 1, {place}}};
    walls.push_back({.shape = shapes[walls.size() % 3]});
    if (random.below(3) == 0)
      walls.back() = {.shape = walls.back().shape,
                      .velocity = 9 * random.direction(),
                      .spin = random.direction(),
                      .pivot = place};
  }
  return walls;
}

/// Each ball, wall and part within reach of each other.
std::set<std::array<std::size_t, 3>> near_every_part(const std::vector<walls::MovingWall>& moving,
                                                     const PeriodicCell& cell,
                                                     const std::vector<Sphere>& balls, double reach) {
  std::set<std::array<std::size_t, 3>> near;
  for (std::size_t ball = 0; ball < balls.size(); ++ball) {
    for (std::size_t number = 0; number < moving.size(); ++number) {
      const walls::MovingWall& wall = moving[number];
      walls::for_each_image(wall, cell, balls[ball].center, reach, [&](Vec3 image) {
        for (std::uint32_t part = 0; part < wall.parts().size(); ++part)
          if (wall.parts().closest_point(part, wall.point_home(image)).distance < reach)
            near.insert({ball, number, part});
      });
    }
  }
  return near;
}

TEST(WallFinder, ListsWhatLookingAtEveryPartDoes) {
  constexpr double kSkin = 0.3;
  Scatter random(1);
  for (const std::size_t count : {3, 60}) {
    for (const Domain& domain : {Domain{}, Domain{.period = {14, 0, 11}, .origin = {-3, 0, 5}, .xz = 4}}) {
      const PeriodicCell cell(domain);
      std::vector<walls::MovingWall> moving;
      for (const Wall& wall : many_walls(random, count)) moving.emplace_back(wall, cell, "wall").set_time(2);
      // In runs that are tight or scattered.
      std::vector<Sphere> balls;
      for (Vec3 corner; balls.size() < 1600;
           balls.push_back({random.in_cube(corner, balls.size() < 800 ? 2 : 30), 0.6})) {
        if (balls.size() % 16 == 0)
          corner =
              moving[random.below(count)].point_out(middle(moving[random.below(count)].parts().bounds()));
      }
      const auto expected = near_every_part(moving, cell, balls, 0.6 + kSkin);
      walls::WallFinder finder(cell);
      finder.find(moving, balls, std::array{RowRange{0, 1600}}, 0, kSkin, parallel::Team());
      std::set<std::array<std::size_t, 3>> found;
      for (const walls::NearPart& near : finder.near(0)) found.insert({near.ball, near.wall, near.part});
      EXPECT_GT(expected.size(), 50U);
      EXPECT_EQ(found, expected) << count << " walls, period " << domain.period.x;
    }
  }
}

/// The depths that Seams leaves of every part in reach.
std::vector<double> depths_in_every_part(std::span<const walls::MovingWall> moving, const Sphere& ball) {
  std::vector<walls::PartInReach> parts;
  for (std::uint32_t part = 0; part < moving[0].parts().size(); ++part) {
    const auto [normal, distance] = moving[0].parts().closest_point(part, moving[0].point_home(ball.center));
    if (distance < ball.radius)
      parts.push_back({moving[0].direction_out(normal), distance, ball.center, 0, part});
  }
  if (!parts.empty())
    walls::Seams().join(moving, ball.radius, ball.radius, [](double share) { return share; }, parts);
  std::vector<double> depths(parts.size());
  for (std::size_t k = 0; k < parts.size(); ++k) depths[k] = ball.radius - parts[k].distance;
  return depths;
}

// Such facets are listed in bundles, and most are never measured.
TEST(WallFinder, MissesNoContactWithFacetsFarNarrowerThanABall) {
  const Vec3 along{3, 2, 4};
  Mesh mesh{tube(along, 1, 1.5, 400)};
  mesh.triangles.erase(mesh.triangles.begin(), mesh.triangles.begin() + 30);
  for (std::size_t k = 0; k < mesh.triangles.size(); k += 3)
    std::swap(mesh.triangles[k][0], mesh.triangles[k][1]);
  const Wall wall{.shape = mesh, .velocity = {0.2, 0, 0}, .spin = {0, 0.1, 0}, .pivot = along};
  std::vector<walls::MovingWall> moving{{wall, PeriodicCell(), "wall"}};
  Scatter random(2);
  for (int k = 0; k < 150; ++k) {
    const Vec3 on_axis = random.between(-0.1, 1.1) * along;
    random.add(on_axis + 1.7 * random.direction(), 0.25);
  }
  std::size_t contacts = 0;
  std::size_t second_contacts = 0;
  for (const double skin : {0.0, 0.4}) {
    World world({.dt = 0.01, .gravity = {0, 1, -1}, .law = Hooke{.kn = 0.5}, .walls = {wall}, .skin = skin});
    world.add(random.balls);
    for (int look = 0; look < 12; ++look) {
      world.step(7);
      moving[0].set_time(world.time());
      std::vector<std::vector<double>> found(world.size());
      for (const LiveContact& contact : world.contacts()) {
        if (contact.key.with_wall) found[contact.key.a].push_back(contact.depth);
      }
      const Balls balls = world.balls();
      for (std::size_t row = 0; row < balls.size(); ++row) {
        std::ranges::sort(found[row], std::greater());
        ASSERT_EQ(found[row], depths_in_every_part(moving, {BallView(balls).center(row), 0.25})) << row;
        contacts += found[row].size();
        second_contacts += found[row].size() > 1 ? 1 : 0;
      }
    }
  }
  EXPECT_GT(contacts, 500U);
  EXPECT_GT(second_contacts, 10U);
}

TEST(WallFinder, TakesAHugeTriangleAmongSmallOnes) {
  Mesh mesh{tube({0, 0, 9}, 20, 20, 360)};
  mesh.triangles.push_back({{{-1e9, -1e9, 0}, {1e9, -1e9, 0}, {0, 1e9, 0}}});
  World world(
      {.dt = 1e-3, .gravity = {0, 0, -10}, .law = Hooke{.kn = 1e4, .gamma_n = 100}, .walls = {{mesh}}});
  world.add({.center = {1, 2, 0.6}, .radius = 0.5, .mass = 1});
  world.step(2000);
  EXPECT_NEAR(world.balls().z[0], 0.5 - 10 / 1e4, 1e-6);
}

TEST(Outlets, OfManyTheFirstThatABallEntersTakesIt) {
  for (const double period : {0.0, 100.0}) {
    WorldOptions options{.dt = 0.01, .domain = {.period = {period, 0, 0}}};
    for (int k = 0; k < 200; ++k)
      options.outlets.push_back({Box{{1.0 * (k % 100), -1, -1.01}, {k % 100 + 1.0, 1, -1}}});
    World world(options);
    for (int k = 0; k < 100; k += 3)
      world.add({.center = {k + 0.5 - 2 * period, 0, 1}, .radius = 0.2, .velocity = {0, 0, -30}});
    world.step(10);
    for (std::size_t k = 0; k < 200; ++k)
      EXPECT_EQ(world.outlet_tallies()[k].balls, k < 100 && k % 3 == 0 ? 1U : 0U) << k;
  }
}

}  // namespace
}  // namespace carom::test
