#include <gtest/gtest.h>

#include <numbers>

#include "carom/error.hpp"
#include "dynamics/gas.hpp"

namespace carom::test {
namespace {

TEST(Host, AnExternalForceActsUntilItIsSetAgain) {
  for (const Law& law : {Law(Reflect{}), Law(Hooke{.kn = 1})}) {
    World world({.dt = 0.125, .law = law});
    world.add({.center = {0, 9, 0}, .radius = 1});
    const Id pushed = world.add({.radius = 1, .mass = 2});
    world.set_force(pushed, {4, 0, 0});
    world.step(4);
    world.add({.center = {0, -9, 0}, .radius = 1});
    World restored(world.options());
    restored.restore(world.state());
    restored.step(4);
    EXPECT_EQ(restored.balls().x, (std::vector<double>{0, 1, 0}));
    restored.set_force(pushed, {});
    restored.step(8);
    EXPECT_EQ(restored.balls().x[1], 3);
    EXPECT_THROW(world.set_force(99, {}), Error);
  }
}

TEST(Host, ContactsBeginAndEndAlsoWhenABallIsRemoved) {
  World world({.dt = 0.25, .walls = {{Plane{{0, 0, -0.25}, {0, 0, 1}}}}, .record_events = true});
  world.add({.radius = 0.5});
  world.add({.center = {1.1875, 0, 0}, .radius = 0.5, .velocity = {-0.5, 0, 0}});
  world.step(4);
  const ContactKey pair{0, false, 1};
  EXPECT_EQ(world.take_events(),
            (std::vector<ContactEvent>{
                {1, {0, true, 0}, true}, {1, {1, true, 0}, true}, {2, pair, true}, {3, pair, false}}));
  World restored(world.options());
  restored.restore(world.state());
  restored.step();
  restored.remove(1);
  EXPECT_EQ(restored.take_events(), (std::vector<ContactEvent>{{5, {1, true, 0}, false}}));
  EXPECT_THROW(World().take_events(), Error);
}

TEST(Host, AStateCarriesTheEventsThatWereNotYetTaken) {
  World world({.record_events = true});
  world.add({.x = {0, 0.9}, .y = {0, 0}, .z = {0, 0}, .radius = {0.5, 0.5}});
  world.step();
  World copy(world.options());
  for (World* each : {&copy, &world}) {
    each->restore(world.state());
    EXPECT_EQ(each->take_events(), (std::vector<ContactEvent>{{1, {0, false, 1}, true}}));
  }
}

TEST(Host, ASqueezedCubicLatticeHasItsClosedFormMeasures) {
  constexpr double kSpacing = 0.96875;
  World world({.law = Hooke{.kn = 64}, .domain = {.period = {4 * kSpacing, 4 * kSpacing, 4 * kSpacing}}});
  for (int k = 0; k < 64; ++k) {
    const auto at = [](int index) { return kSpacing * (index % 4); };
    world.add({.center = {at(k), at(k / 4), at(k / 16)}, .radius = 0.5, .velocity = {3, 0, 0}, .mass = 2});
  }
  const double force = 64 * (1 - kSpacing);
  for (const auto& region :
       {std::optional<Box>(), std::optional(Box{{}, {2 * kSpacing, 2 * kSpacing, kSpacing}})}) {
    const Measures measures = world.measure(region);
    EXPECT_EQ(measures.balls, region ? 4U : 64U);
    EXPECT_EQ(measures.coordination_number, 6);
    EXPECT_NEAR(measures.packing_fraction, std::numbers::pi / 6 / (kSpacing * kSpacing * kSpacing), 1e-12);
    EXPECT_NEAR(measures.stress[0].x, force / (kSpacing * kSpacing), 1e-12);
    EXPECT_NEAR(measures.stress[0].y, 0, 1e-12);
    EXPECT_EQ(measures.momentum.x, 6.0 * static_cast<double>(measures.balls));
  }
  const std::vector<LiveContact> contacts = world.contacts();
  ASSERT_EQ(contacts.size(), 3U * 64);
  EXPECT_EQ(contacts[1].key, (ContactKey{0, false, 3}));
  EXPECT_EQ(contacts[1].force, (Vec3{force, 0, 0}));
  EXPECT_EQ(contacts[1].point, (Vec3{-kSpacing / 2, 0, 0}));
}

TEST(Host, APeriodicWorldRefusesAPlaneAcrossItsAxisAndACellTooSmall) {
  EXPECT_THROW(World({.walls = {{Plane{{}, {1, 0, 1}}}}, .domain = {.period = {5, 0, 0}}}), Error);
  World world({.domain = {.period = {3, 0, 0}}});
  EXPECT_THROW(world.add({.radius = 2}), Error);
}

}  // namespace
}  // namespace carom::test
