#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>

#include "carom/generate.hpp"
#include "dynamics/gas.hpp"
#include "error_message.hpp"
#include "geometry/vec3_math.hpp"

namespace carom::test {
namespace {

template <class Action>
void expect_refusal(const std::string& start, const Action& action) {
  EXPECT_EQ(error_message(action).substr(0, start.size()), start);
}

TEST(World, FreeFlightFollowsTheParabola) {
  World world({.dt = 0.01, .gravity = {0, -10, 0}});
  world.add({.center = {1, 2, 3}, .radius = 1, .velocity = {1, 4, 0}});
  world.step(300);
  EXPECT_EQ(world.time(), 3);
  EXPECT_LT(length(center_of(world.balls(), 0) - Vec3{4, 2 + 12 - 45, 3}), 1e-11);
  EXPECT_NEAR(world.balls().vy[0], -26, 1e-11);
}

TEST(World, MayBeEmpty) {
  World world;
  EXPECT_TRUE(world.add(Balls{}).empty());
  world.step(2);
  EXPECT_EQ(world.balls().size() + world.contact_count() + world.digest(), 0U);
  EXPECT_EQ(world.measure().kinetic_energy, 0);
}

TEST(World, EnergiesMatchTheClosedForm) {
  World world;
  world.add({.radius = 2, .velocity = {3, 0, 4}, .spin = {0, 5, 0}, .mass = 10});
  world.add({.radius = 3, .velocity = {1, 0, 0}});
  EXPECT_DOUBLE_EQ(world.measure().kinetic_energy, 125 + 18 * std::numbers::pi);
  EXPECT_DOUBLE_EQ(world.measure().rotational_energy, 200);
}

TEST(World, TheFrameRateDoesNotChangeTheResult) {
  World stepped = world_of(gas(60, 4), gas_options(4));
  stepped.step(100);
  for (const int frames : {1, 7, 60, 144, 1000}) {
    World world = world_of(gas(60, 4), gas_options(4));
    std::uint64_t steps = 0;
    for (int frame = 0; frame < frames; ++frame) steps += world.advance(2.0 / frames);
    EXPECT_EQ(steps, 100U) << frames;
    EXPECT_EQ(world.digest(), stepped.digest()) << frames;
  }
}

TEST(World, AStateCarriesTheClockAndTheNextId) {
  World first({.dt = 1});
  first.add({.radius = 0, .mass = 1});
  first.remove(first.add({.radius = 1}));
  EXPECT_EQ(first.advance(2.75), 2U);
  World second({.dt = 1});
  second.restore(first.state());
  EXPECT_EQ(second.advance(0.25), 1U);
  EXPECT_EQ(second.steps(), 3U);
  EXPECT_EQ(second.add({.radius = 1}), 2U);
}

TEST(World, TimeGoesOnFromAStateWithAnotherStep) {
  WorldOptions options{.dt = 0.125,
                       .walls = {{.shape = Plane{{}, {0, 0, 1}}, .velocity = {0, 0, 1}}},
                       .pours = {{.region = Box{{9, 9, 9}, {99, 99, 99}},
                                  .grains = {.sizes = 0.1},
                                  .rate = 10,
                                  .stop = 3,
                                  .interval = 0.5}}};
  World first(options);
  first.add({.center = {0, 0, 2.5}, .radius = 0.5});
  first.step(8);
  options.dt /= 8;
  World second(options);
  second.restore(first.state());
  second.step(64);
  EXPECT_EQ(second.time(), 2);
  EXPECT_EQ(second.pour_tallies()[0].balls, 20U);
  EXPECT_EQ(second.balls().vz[0], 0);
  second.step();
  EXPECT_EQ(second.balls().vz[0], 2);
}

TEST(World, BallsKeepTheirIdsAsOthersComeAndGo) {
  World world({.dt = 1});
  for (const double x : {30.0, 20.0, 10.0, 0.0})
    world.add({.center = {x, 0, 0}, .radius = 1, .velocity = {0, 1, 0}});
  world.step();
  world.remove(std::vector<Id>{3, 1});
  EXPECT_EQ(world.add({.center = {10, 1, 1}, .radius = 1}), 4U);
  EXPECT_EQ(world.contact_count(), 1U);
  world.step(2);
  EXPECT_EQ(world.balls().id, (std::vector<Id>{0, 2, 4}));
  EXPECT_EQ(world.balls().x, (std::vector{30.0, 10.0, 10.0}));
  EXPECT_EQ(world.balls().y, (std::vector{3.0, 3.0, 1.0}));
}

TEST(World, ListsManyBallsByAscendingId) {
  const Balls given = gas(20000, 40);
  const Balls listed = world_of(given, {.threads = 3}).balls();
  ASSERT_TRUE(std::ranges::is_sorted(listed.id));
  for (std::size_t row = 0; row < given.size(); ++row) {
    const auto place = std::ranges::lower_bound(listed.id, given.id[row]) - listed.id.begin();
    ASSERT_EQ(listed.x.at(static_cast<std::size_t>(place)), given.x[row]);
  }
}

TEST(World, RefusesBadBallsAndStaysAsItWas) {
  World world;
  world.add({.radius = 1});
  const std::uint64_t digest = world.digest();
  const auto refuses = [&](const std::string& start, auto column,
                           std::decay_t<decltype(Balls{}.*column)> values) {
    Balls balls{.x = {0, 1}, .y = {0, 1}, .z = {0, 1}, .radius = {1, 1}};
    balls.*column = std::move(values);
    expect_refusal(start, [&] { world.add(balls); });
  };
  refuses("ball 1: radius is -0.5", &Balls::radius, {1, -0.5});
  refuses("ball 0: vz is nan", &Balls::vz, {NAN, 0});
  refuses("ball 1: mass is 0", &Balls::mass, {1, 0});
  refuses("columns differ in length", &Balls::y, {});
  refuses("column wx has 1 rows for 2 balls", &Balls::wx, {1});
  refuses("ball 1: id 5 is repeated", &Balls::id, {5, 5});
  refuses("ball 0: id 0 is already in use", &Balls::id, {0, 5});
  refuses("ball 1: id 18446744073709551615 is too large", &Balls::id, {5, ~Id{0}});
  expect_refusal("no ball has id 9", [&] { world.remove(std::vector<Id>{0, 9}); });
  expect_refusal("remainder is nan", [&] { world.restore({.remainder = NAN}); });
  EXPECT_EQ(world.digest(), digest);
  EXPECT_EQ(world.add({.radius = 1}), 1U);
}

TEST(World, RefusesBadOptionsAndTimes) {
  expect_refusal("dt is 0", [] { return World({.dt = 0}); });
  expect_refusal("dt is 1e-200; it must be at least 1e-150", [] { return World({.dt = 1e-200}); });
  expect_refusal("gravity y is inf", [] { return World({.gravity = {0, INFINITY, 0}}); });
  expect_refusal("skin is -1", [] { return World({.skin = -1}); });
  expect_refusal("threads is -2", [] { return World({.threads = -2}); });
  expect_refusal("wall 0: normal is zero", [] { return World({.walls = {Wall{}}}); });
  expect_refusal("the box runs from 0 to 0 along z", [] { box_walls({{}, {1, 1, 0}}); });
  expect_refusal("the elapsed time is -1", [] { World().advance(-1); });
  expect_refusal("the elapsed time of 1e+100 is more than", [] { World().advance(1e100); });
}

TEST(World, StopsABallThatWouldLeaveTheRangeOfCoordinates) {
  World world({.dt = 1});
  world.add({.radius = 1, .velocity = {0, 1, 0}});
  world.add({.center = {0, 0, 9}, .radius = 1, .velocity = {4e149, 0, 0}});
  expect_refusal("step 3: the ball with id 1 would fly past 1e150", [&] { world.step(5); });
  world.step();
  EXPECT_EQ(world.balls().y[0], 4);
  EXPECT_EQ(world.balls().x[1], 8e149);
}

TEST(World, RefusesNewBallsOnceIdsWouldWrapAround) {
  World world;
  world.add(Balls{.x = {0}, .y = {0}, .z = {0}, .radius = {1}, .id = {~Id{0} - 2}});
  EXPECT_EQ(error_message([&] { world.add(generate("uniform", 3)); }), "there are no ids left for new balls");
  EXPECT_EQ(world.add({.radius = 1}), ~Id{0} - 1);
}

}  // namespace
}  // namespace carom::test
