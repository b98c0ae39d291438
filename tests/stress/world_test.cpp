#include <gtest/gtest.h>

#include <numeric>
#include <string>

#include "carom/error.hpp"
#include "equipment/plant.hpp"
#include "geometry/columns.hpp"
#include "stress/rounds.hpp"

namespace carom::test {
namespace {

/// A box of unequal balls in any state of crowding, with a random choice of law and equipment.
struct RandomWorld {
  RandomWorld(Scatter& random, std::size_t count) {
    const double edge = std::max(5.0, std::cbrt(static_cast<double>(count)) * random.between(0.8, 2));
    options = {.dt = random.log_between(2e-4, 1e-3),
               .gravity = 10 * random.direction(),
               .law = every_law()[random.below(4)],
               .record_events = one_in(random, 3)};
    if (one_in(random, 2) && !std::holds_alternative<Reflect>(options.law)) {
      options.law = one_in(random, 2) ? Law(Hooke{}) : Law(Hertz{});
      options.materials = {
          {.youngs_modulus = 1e5, .restitution = 0.4, .friction = 0.5, .rolling_friction = 0.1}};
    }
    const bool periodic = one_in(random, 2);
    if (periodic) {
      options.domain = {.period = {edge, edge, 0},
                        .xy = one_in(random, 2) ? edge * random.between(-0.4, 0.4) : 0};
      options.walls = {{Plane{{}, {0, 0, 1}}}};
    } else {
      options.walls = box_walls({{}, {edge, edge, edge}});
      add_equipment(random, edge);
      options = still_under_reflect(options);
    }
    const double speed = random.log_between(0.1, 60);
    const double least_radius = random.between(0.1, 0.5);
    for (std::size_t row = 0; row < count; ++row) {
      random.add(random.in_cube({}, edge), random.between(least_radius, 0.5));
      Balls& balls = random.balls;
      for (auto* column : {&balls.vx, &balls.vy, &balls.vz, &balls.wx, &balls.wy, &balls.wz})
        column->push_back(random.between(-speed, speed));
      balls.frozen.push_back(one_in(random, 20) ? 1 : 0);
      balls.id.push_back(random.below(1U << 20) << 20 | row);
    }
  }

  void add_equipment(Scatter& random, double edge) {
    const Vec3 middle{edge / 2, edge / 2, edge / 2};
    Mesh bumps = terrain(edge / 2, 6, [](double x, double y) { return 0.05 * x * y; });
    bumps.pose.position = middle;
    const std::array<WallShape, 4> shapes = {bumps, Box{middle, middle + Vec3{1, 2, 3}},
                                             Cylinder{middle, middle + 3 * random.direction(), 1.5},
                                             Cone{middle, middle + 2 * random.direction(), 0, 2}};
    for (const WallShape& shape : shapes) {
      if (one_in(random, 3)) continue;
      options.walls.push_back({.shape = shape,
                               .velocity = random.between(0, 5) * random.direction(),
                               .spin = random.direction(),
                               .pivot = middle,
                               .remove_at = one_in(random, 3) ? 0.02 : kNever});
    }
    if (one_in(random, 2)) options.outlets = {{Sphere{random.in_cube({}, edge), 1.5}}};
    if (one_in(random, 2))
      options.pours = {{.region = Sphere{middle, 2},
                        .grains = {.sizes = UniformSizes{0.15, 0.3}, .seed = random.below(1000)},
                        .rate = 500,
                        .interval = 0.01}};
  }

  WorldOptions options;
};

Balls shuffled(Balls balls, Scatter& random) {
  for (std::size_t row = balls.size(); row > 1; --row) {
    const std::size_t other = random.below(row);
    for_each_member([&](const char*, auto member) {
      if (auto& column = balls.*member; !column.empty()) std::swap(column[row - 1], column[other]);
    });
  }
  return balls;
}

WorldOptions with_random_tuning(WorldOptions options, Scatter& random) {
  options.method = one_in(random, 3) ? Method::octree : Method::hash;
  options.threads = random_threads(random);
  options.skin = one_in(random, 2) ? std::nullopt : std::optional(random.log_between(1e-3, 1));
  return options;
}

/// A random start may blow up, which must then be reported in the same words.
std::string trouble_in_steps(World& world, std::uint64_t steps) {
  try {
    world.step(steps);
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

void expect_contacts_by_definition(const World& world) {
  const Balls balls = world.balls();
  std::vector<IdPair> expected;
  for (const auto [i, j] : pairs_by_definition(balls, {.strict = true, .domain = world.options().domain})) {
    if (balls.frozen[i] == 0 || balls.frozen[j] == 0) expected.push_back({balls.id[i], balls.id[j]});
  }
  std::vector<IdPair> found;
  for (const LiveContact& contact : world.contacts()) {
    if (!contact.key.with_wall) found.push_back({contact.key.a, contact.key.b});
  }
  EXPECT_TRUE(found == expected) << found.size() << " contacts, expected " << expected.size();
}

/// What a host might do between steps, done to both.
void meddle(World& plain, World& tuned, Scatter& random) {
  const Balls balls = plain.balls();
  if (balls.size() == 0) return;
  const Id id = balls.id[random.below(balls.size())];
  const Vec3 force = random.between(0, 50) * random.direction();
  const Ball added{.center = BallView(balls).center(0) + 0.6 * random.direction(), .radius = 0.3};
  const std::size_t choice = random.below(4);
  for (World* world : {&plain, &tuned}) {
    if (choice == 0) world->remove(id);
    if (choice == 1) world->set_force(id, force);
    if (choice == 2) world->add(added);
  }
}

void expect_same_run(Scatter& random, std::size_t count, Method plain_method) {
  WorldOptions options = RandomWorld(random, count).options;
  World tuned = world_of(shuffled(random.balls, random), with_random_tuning(options, random));
  options.skin = 0;
  options.method = plain_method;
  options.threads = 1;
  World plain = world_of(random.balls, options);
  for (World* world : {&plain, &tuned}) world->restart_averages();
  for (int leg = 0; leg < 5; ++leg) {
    SCOPED_TRACE(leg);
    const std::uint64_t steps = count_up_to(random, 40);
    ASSERT_EQ(trouble_in_steps(tuned, steps), trouble_in_steps(plain, steps));
    ASSERT_EQ(tuned.digest(), plain.digest());
    EXPECT_EQ(tuned.measure().stress, plain.measure().stress);
    EXPECT_EQ(tuned.wall_loads().back().torque, plain.wall_loads().back().torque);
    EXPECT_EQ(tuned.mean_wall_loads().back().force, plain.mean_wall_loads().back().force);
    EXPECT_EQ(tuned.peak_overlap(), plain.peak_overlap());
    if (options.record_events) {
      EXPECT_TRUE(tuned.take_events() == plain.take_events());
    }
    expect_contacts_by_definition(tuned);
    if (one_in(random, 3)) {
      const State state = tuned.state();
      tuned = World(with_random_tuning(options, random));
      tuned.restore(state);
    }
    meddle(plain, tuned, random);
  }
}

TEST(Stress, AWorldHasTheBitsOfOneThatSearchesByBruteForceInEveryStep) {
  play_rounds(30, [](Scatter& random) { expect_same_run(random, count_up_to(random, 700), Method::brute); });
}

// Several patches of balls, so that threads share each stage and contacts cross between patches.
TEST(Stress, ALargeWorldHasTheBitsOfASerialOne) {
  play_rounds(1, [](Scatter& random) { expect_same_run(random, 2500 + random.below(3000), Method::hash); });
}

}  // namespace
}  // namespace carom::test
