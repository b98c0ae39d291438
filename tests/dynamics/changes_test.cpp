// What a host does to the balls between steps.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "carom/detector.hpp"
#include "dynamics/gas.hpp"
#include "error_message.hpp"
#include "geometry/vec3_math.hpp"

namespace carom::test {
namespace {

const Hooke kRough{10, 3, 1, 0.5, 0.4, 0.1};

WorldOptions box_of_crowd(const Law& law) {
  return {.dt = 0.002,
          .gravity = {0, 0, -1},
          .law = law,
          .walls = {{Plane{{}, {0, 0, 1}}}, {Box{{3, 3, 3}, {9, 9, 9}}}},
          .outlets = {{Sphere{{12, 12, 12}, 1.5}}},
          .domain = {.period = {15, 15, 0}, .xy = 2}};
}

/// One of the things that a host may do, to a ball or place that `random` decides.
void change(World& world, Random random) {
  const Balls balls = world.balls();
  const std::size_t row = random.bits() % balls.size();
  const Id id = balls.id[row];
  const Vec3 place = 15.0 * random.in_unit_cube();
  const Vec3 nudge = 0.01 * random.normal_vector();
  switch (random.bits() % 8) {
    case 0:
      return world.remove(id);
    case 1:
      return world.set_center(id, center_of(balls, row) + nudge);
    case 2:
      return world.set_velocity(id, nudge);
    case 3:
      return world.set_spin(id, place);
    case 4:
      return world.set_torque(id, nudge);
    case 5:
      world.remove(id);
      world.add({.x = {balls.x[row]}, .y = {balls.y[row]}, .z = {balls.z[row]}, .radius = {0.4}, .id = {id}});
      return;
    default:
      world.add({.center = place, .radius = 0.4, .velocity = nudge, .frozen = random.bits() % 4 == 0});
  }
}

std::size_t pairs_by_brute_force(const World& world) {
  const Balls balls = world.balls();
  return std::ranges::count_if(
      find_pairs(balls, {.method = Method::brute, .strict = true, .domain = world.options().domain}),
      [&](Pair p) { return balls.frozen[p.i] + balls.frozen[p.j] < 2; });
}

TEST(Changes, GiveTheSameBitsWithoutARebuildAsWithOneAndWhetherOrNotTheHostLooks) {
  for (const Law& law : {Law(kRough), Law(Impulse{0.5, 0.3})}) {
    WorldOptions options = box_of_crowd(law);
    options.skin = 1;
    World patched = world_of(gas(900, 15), options);
    options.skin = 0;
    World rebuilt = world_of(gas(900, 15), options);
    for (std::uint64_t round = 0; round < 30; ++round) {
      for (std::uint64_t k = 0; k < 4; ++k) {
        for (World* world : {&patched, &rebuilt}) change(*world, Random(round, k));
        if (k == round % 6) rebuilt.contacts();
      }
      if (round % 5 == 0) rebuilt.restore(rebuilt.state());
      if (round % 10 == 3) {
        ASSERT_EQ(patched.contact_count(), pairs_by_brute_force(patched)) << round;
      }
      for (World* world : {&patched, &rebuilt}) world->step();
      ASSERT_EQ(patched.digest(), rebuilt.digest()) << round;
    }
    EXPECT_EQ(patched.measure().stress, rebuilt.measure().stress);
    EXPECT_LE(patched.stats().rebuilds, 6U);
  }
}

TEST(Changes, AFewBallsComeAndGoWithoutARebuild) {
  WorldOptions options = box_of_crowd(kRough);
  options.skin = 0.5;
  World world = world_of(gas(900, 15), options);
  world.step();
  for (int round = 0; round < 10; ++round) {
    world.remove(world.balls().id[100]);
    world.add({.center = {1.0 * round, 1, 0.3}, .radius = 0.4});
    world.step();
  }
  EXPECT_EQ(world.stats().rebuilds, 1U);
  EXPECT_EQ(world.contact_count(), pairs_by_brute_force(world));
}

TEST(Changes, ABallThatIsRemovedPushesNoMore) {
  World world({.dt = 0.01, .law = Hooke{.kn = 100}});
  world.add({.x = {0, 0.9}, .y = {0, 0}, .z = {0, 0}, .radius = {0.5, 0.5}});
  world.step(2);
  const double speed = world.balls().vx[0];
  world.remove(1);
  world.step(3);
  EXPECT_LT(speed, 0);
  EXPECT_EQ(world.balls().vx[0], speed);
}

TEST(Changes, AMovedBallMeetsWhatIsThereAndKeepsOnlyTheSpringsThatStillTouch) {
  World world({.law = kRough, .walls = {{Plane{{0, 0, -0.45}, {0, 0, 1}}}}});
  world.add({.x = {0, 0.9, 30},
             .y = {0, 0, 0},
             .z = {0, 0, 0},
             .radius = {0.5, 0.5, 0.5},
             .vy = {1, 0, 0},
             .frozen = {0, 1, 1}});
  world.step(5);
  const State before = world.state();
  const Vec3 center = center_of(before.balls, 0);
  world.set_center(0, center + Vec3{0.01, 0, 0});
  for (const std::size_t contact : {0, 1}) {
    EXPECT_NE(before.contacts[contact].sliding_spring, Vec3{});
    EXPECT_EQ(world.state().contacts[contact].sliding_spring, before.contacts[contact].sliding_spring);
  }
  world.set_center(0, {0, 0, 5});
  world.set_center(0, center);
  for (const ContactState& contact : world.state().contacts) EXPECT_EQ(contact.sliding_spring, Vec3{});

  world.set_center(2, center - Vec3{0.75, 0, 0});
  world.set_velocity(0, {});
  world.set_spin(0, {});
  EXPECT_EQ(world.contacts().at(1).key, (ContactKey{0, false, 2}));
  EXPECT_NEAR(world.contacts().at(1).force.x, kRough.kn * 0.25, 1e-12);
}

TEST(Changes, ABallThatIsMovedAlongAWallAgainAndAgainKeepsItsHistoryThere) {
  for (const Law& law : {Law(kRough), Law(Impulse{0, 0.5})}) {
    World world({.gravity = {1, 0, -10}, .law = law, .walls = {{Plane{{}, {0, 0, 1}}}}});
    world.add({.center = {0, 0, 0.499}, .radius = 0.5});
    world.step(20);
    const State before = world.state();
    const auto history = [](const ContactState& own) { return std::pair(own.sliding_spring, own.support); };
    ASSERT_NE(history(before.contacts.at(0)), history({}));
    for (const double y : {0.1, 0.2, 7.0}) world.set_center(0, center_of(before.balls, 0) + Vec3{0, y, 0});
    EXPECT_EQ(history(world.state().contacts.at(0)), history(before.contacts[0]));
  }
}

/// Three balls in the groove between two triangles, so each has two spots on one wall.
World groove(const Law& law, double skin) {
  const Mesh sides{{{{{0, -50, 0}, {0, 50, 0}, {9, 0, 9}}}, {{{0, -50, 0}, {0, 50, 0}, {-9, 0, 9}}}}};
  World world({.gravity = {0, 1, -10}, .law = law, .walls = {{sides}}, .skin = skin});
  for (const double y : {0.0, 0.99, 3.0}) world.add({.center = {0, y, 0.7}, .radius = 0.5});
  return world;
}

TEST(Changes, ManyMovesOnAndOffWallsGiveTheSameBitsWhetherOrNotTheHostLooksOrRestores) {
  for (const Law& law : {Law(kRough), Law(Impulse{0.2, 0.5})}) {
    World plain = groove(law, 1);
    World watched = groove(law, 0);
    Random random(1, 0);
    for (int round = 0; round < 200; ++round) {
      for (int move = 0; move < 5; ++move) {
        const Id id = random.bits() % 3;
        const Vec3 center = Vec3{0, plain.balls().y[id], 0.7} + 0.006 * random.normal_vector();
        for (World* world : {&plain, &watched}) world->set_center(id, center);
        if (random.bits() % 3 == 0) watched.contacts();
        if (random.bits() % 5 == 0) watched.restore(watched.state());
      }
      for (World* world : {&plain, &watched}) world->step(2);
      ASSERT_EQ(plain.digest(), watched.digest()) << round;
    }
  }
}

TEST(Changes, AFrozenBallThatIsMovedBitByBitIsNeverMissed) {
  World world({.law = Hooke{.kn = 1}, .skin = 0.3});
  world.add({.x = {0, 2}, .y = {0, 0}, .z = {0, 0}, .radius = {0.5, 0.5}, .frozen = {0, 1}});
  for (int k = 1; k <= 11; ++k) {
    world.set_center(1, {2 - 0.1 * k, 0, 0});
    world.step();
  }
  EXPECT_EQ(world.contact_count(), 1U);
}

TEST(Changes, ATorqueSpinsABallUpUntilItIsSetAgain) {
  for (const Law& law : {Law(Impulse{}), Law(kRough)}) {
    World world({.dt = 0.125, .law = law});
    world.add({.radius = 0.5, .mass = 10});
    world.set_torque(0, {0, 0, 3});
    world.step(3);
    World restored(world.options());
    restored.restore(world.state());
    restored.step(5);
    restored.set_torque(0, {});
    restored.step(4);
    EXPECT_DOUBLE_EQ(restored.balls().wz[0], 3);
  }
}

TEST(Changes, ASetterThatIsRefusedChangesNothing) {
  World world = world_of(gas(3000, 20), {});
  const Id point = world.add({.center = {-9, 0, 0}, .radius = 0, .mass = 1});
  const std::uint64_t digest = world.digest();
  std::vector<Id> ids = world.balls().id;
  std::vector<Vec3> values(ids.size(), Vec3{1, 1, 1});
  EXPECT_TRUE(error_message([&] {
                world.set_torque(ids, values);
              }).ends_with(std::to_string(point) + " must be zero, since it has no inertia"));
  values[2500].y = values[2999].y = std::nan("");
  EXPECT_TRUE(error_message([&] {
                world.set_center(ids, values);
              }).starts_with("the ball with id " + std::to_string(ids[2500])));
  EXPECT_THROW(world.set_spin(ids, values), Error);
  EXPECT_EQ(error_message([&] { world.set_velocity(ids, std::span(values).first(2)); }),
            "there are 2 velocities for 3001 ids");
  ids[1] = 5;
  EXPECT_EQ(error_message([&] { world.set_velocity(ids, values); }), "no ball has id 5");
  EXPECT_EQ(world.digest(), digest);
}

TEST(Changes, TheLastRowOfARepeatedIdCountsAndAFrozenBallStaysStill) {
  World world({.threads = 4});
  world.add({.x = {0, 5}, .y = {0, 0}, .z = {0, 0}, .radius = {1, 1}, .frozen = {0, 1}});
  std::vector<Id> ids;
  std::vector<Vec3> velocities;
  for (int k = 0; k < 9000; ++k) {
    ids.push_back(k % 2);
    velocities.push_back({1.0 * k, 0, 0});
  }
  world.set_velocity(ids, velocities);
  EXPECT_EQ(world.balls().vx, (std::vector<double>{8998, 0}));
}

TEST(Changes, MovesAfterARestoreLoseTheSameSpringsAsWithoutOne) {
  for (const bool on_floor : {true, false}) {
    WorldOptions options{.law = kRough, .skin = 1};
    if (on_floor) options.walls = {{Plane{{0, 0, -0.45}, {0, 0, 1}}}};
    World world(options);
    world.add({.radius = 0.5, .velocity = {1, 0, 0}});
    if (!on_floor) world.add({.center = {0, 0, -0.95}, .radius = 0.5});
    world.step(5);
    State lifted = world.state();
    const Vec3 center = center_of(lifted.balls, 0);
    world.restore(lifted);
    world.set_center(0, {0, 0, 0.2});
    world.set_center(0, center);
    EXPECT_EQ(world.state().contacts.at(0).sliding_spring, Vec3{});
    lifted.balls.z[0] = 0.2;
    world.restore(lifted);
    world.set_center(0, center);
    EXPECT_EQ(world.state().contacts.at(0).sliding_spring, Vec3{});
  }
}

TEST(Changes, AStateWithANegativeSizeInItsHistoryIsRefused) {
  const auto refusal = [](const WorldOptions& options, const std::string& history) {
    World world(options);
    world.add({.x = {0, 0.99}, .y = {0, 0}, .z = {0, 0}, .radius = {0.5, 0.5}});
    State state = world.state();
    state.contacts.at(0).support = -1;
    state.histories = {{history, {-2}}};
    return error_message([&] { world.restore(state); });
  };
  EXPECT_EQ(refusal({}, "unused"), "a contact's support is -1; it must be 0 or more");
  const WorldOptions rock{.law = Hertz{.cohesion = Cohesion::jkr},
                          .materials = {{.youngs_modulus = 100, .surface_energy = 0.1}},
                          .bonds = {{.youngs_modulus = 1, .tensile_strength = 1, .shear_strength = 1}}};
  for (const std::string name : {"neck_radius", "bond_length"})
    EXPECT_EQ(refusal(rock, name), "a contact's " + name + " is -2; it must be 0 or more");
}

TEST(Changes, MovingBallsOneByOneCostsOneRebuild) {
  World world = world_of(gas(300, 15), box_of_crowd(kRough));
  world.contacts();
  for (const Id id : world.balls().id) world.set_center(id, 15.0 * Random(1, id).in_unit_cube());
  EXPECT_EQ(world.contact_count(), pairs_by_brute_force(world));
  EXPECT_EQ(world.stats().rebuilds, 2U);
}

TEST(Changes, MovingBallsOnAWallByWayOfOnePlaceCostsOneRebuildAndKeepsTheirSprings) {
  World world({.gravity = {1, 0, -10}, .law = kRough, .walls = {{Plane{{}, {0, 0, 1}}}}, .skin = 0.5});
  for (int k = 0; k < 50; ++k) world.add({.center = {2.0 * k, 0, 0.49}, .radius = 0.5});
  world.step(5);
  const State before = world.state();
  world.remove(49);
  for (Id id = 0; id < 49; ++id) {
    world.set_center(id, {0, 99, 0.49});
    world.set_center(id, center_of(before.balls, id));
  }
  const State after = world.state();
  EXPECT_EQ(world.stats().rebuilds, 2U);
  ASSERT_EQ(after.contacts.size(), 49U);
  for (Id id = 0; id < 49; ++id)
    EXPECT_EQ(after.contacts[id].sliding_spring, before.contacts[id].sliding_spring);
}

TEST(Changes, AHostsLoadIsNotTakenForThatOfAContactThatHasEnded) {
  World world({.dt = 0.01, .law = Hooke{.kn = 100}});
  world.add({.x = {0, 0.9}, .y = {0, 0}, .z = {0, 0}, .radius = {0.5, 0.5}, .mass = {1, 1}});
  world.step();
  const Vec3 before = velocity_of(world.balls(), 0);
  world.remove(1);
  world.set_coupling([](const WorldView&, std::span<Load> loads) { loads[0].force.y = 100; });
  world.step();
  EXPECT_EQ(velocity_of(world.balls(), 0), (before + Vec3{0, 1, 0}));
}

}  // namespace
}  // namespace carom::test
