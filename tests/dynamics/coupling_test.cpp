// A host that exchanges forces with a world at every step.
#include <gtest/gtest.h>

#include <Eigen/Core>
#include <atomic>
#include <cmath>
#include <map>
#include <numeric>
#include <stdexcept>

#include "dynamics/gas.hpp"
#include "error_message.hpp"
#include "geometry/vec3_math.hpp"

namespace carom::test {
namespace {

const std::vector<Law> kCoupledLaws{Hooke{10, 3, 1, 0.5, 0.4, 0.1}, Impulse{0.7, 0.3}, Reflect{}};

/// A spring to a point that moves, and drag against the spin.
void stir(const WorldView& block, std::span<Load> loads) {
  for (std::size_t row = 0; row < block.size(); ++row) {
    const Vec3 pull = Vec3{7 + block.time(), 7, 7} - block.center(row) - block.velocity(row);
    loads[row] = {(0.1 * block.mass(row)) * pull, (-0.01 * block.mass(row)) * block.spin(row)};
  }
}

World stirred_crowd(const Law& law, int threads = 0, std::optional<double> skin = {}) {
  World world(
      {.dt = 0.01, .law = law, .walls = box_walls({{}, {15, 15, 15}}), .skin = skin, .threads = threads});
  world.add(gas(1500, 15));
  world.set_coupling(stir);
  return world;
}

TEST(Coupling, ASpringKeepsItsEnergyAndItsPeriod) {
  for (const Law& law : kCoupledLaws) {
    World world({.dt = 0.01, .law = law});
    world.add({.center = {1, 0, 0}, .radius = 0.5, .mass = 1});
    world.set_coupling(
        [](const WorldView& block, std::span<Load> loads) { loads[0].force = -1.0 * block.center(0); });
    for (int step = 0; step < 5000; ++step) {
      world.step();
      const WorldView ball = world.view();
      // Verlet's energy swings by (omega dt)^2 / 4. A force that came a step late would add 65% in this time.
      ASSERT_NEAR(dot(ball.center(0), ball.center(0)) + dot(ball.velocity(0), ball.velocity(0)), 1, 2.6e-5);
    }
    EXPECT_NEAR(world.view().center(0).x, std::cos(50), 1e-4);
  }
}

TEST(Coupling, GivesTheSameBitsForAnyThreadsSkinAndLengthOfCall) {
  for (const Law& law : kCoupledLaws) {
    World whole = stirred_crowd(law, 1);
    whole.step(30);
    World piecemeal = stirred_crowd(law, 3, 0.05);
    for (int step = 0; step < 30; ++step) {
      piecemeal.step();
      if (step % 7 == 0) piecemeal.measure();
    }
    EXPECT_EQ(piecemeal.digest(), whole.digest());
    EXPECT_EQ(piecemeal.measure().stress, whole.measure().stress);
  }
}

TEST(Coupling, GoesOnFromAStateToTheSameBits) {
  for (const Law& law : kCoupledLaws) {
    World first = stirred_crowd(law);
    first.step(11);
    World second(first.options());
    second.restore(first.state());
    second.set_coupling(stir);
    for (World* world : {&first, &second}) world->step(12);
    EXPECT_EQ(second.digest(), first.digest());
  }
}

TEST(Coupling, IsNotLostInSilenceByAWorldThatIsRestored) {
  World first = stirred_crowd(kCoupledLaws[0]);
  World second(first.options());
  second.restore(first.state());
  EXPECT_NE(error_message([&] { second.step(); }).find("must call set_coupling"), std::string::npos);
  EXPECT_FALSE(error_message([&] { second.advance(0.025); }).empty());
  EXPECT_EQ(second.state().remainder, 0);
  EXPECT_TRUE(second.state().has_coupling);
  second.set_coupling({});
  first.restore(second.state());
  for (World* world : {&first, &second}) world->step();
  EXPECT_TRUE(first.state().has_coupling);
  EXPECT_FALSE(second.state().has_coupling);
}

TEST(Coupling, SeesEachBallOnceInEachStepAndNoneThatHasGone) {
  World world = stirred_crowd(kCoupledLaws[0], 3);
  world.step();
  const std::vector<Id> ids = world.balls().id;
  world.remove(std::span(ids).first(9));
  world.step();
  std::atomic<Id> seen = 0;
  world.set_coupling([&](const WorldView& block, std::span<Load> loads) {
    for (std::size_t row = 0; row < loads.size(); ++row) seen += block.id(row);
  });
  const WorldStats before = world.stats();
  world.step(3);
  const std::uint64_t parts = 3 + (world.stats().step_parts - before.step_parts) -
                              (world.stats().divided_steps - before.divided_steps);
  EXPECT_EQ(seen, parts * std::reduce(ids.begin() + 9, ids.end()));
}

TEST(Coupling, LoadsReachTheirOwnBallsAcrossGapsInMemory) {
  World world({.dt = 0.5, .law = Hooke{.kn = 1}});
  for (int k = 0; k < 40; ++k) world.add({.center = {0, 3.0 * k, 0}, .radius = 1, .mass = 1});
  world.step();
  world.remove({0, 7, 8});
  world.set_coupling([](const WorldView& block, std::span<Load> loads) {
    for (std::size_t row = 0; row < block.size(); ++row)
      loads[row].force.x = 1e-3 * static_cast<double>(block.id(row));
  });
  world.step(2);
  world.set_coupling({});
  world.step(2);
  const Balls balls = world.balls();
  for (std::size_t row = 0; row < balls.size(); ++row)
    EXPECT_DOUBLE_EQ(balls.vx[row], 1e-3 * static_cast<double>(balls.id[row]));
}

TEST(Coupling, AFailureCompletesTheStepAndLeavesTheWorldUsable) {
  for (const Law& law : kCoupledLaws) {
    World world({.dt = 0.5, .law = law});
    world.add({.radius = 1, .velocity = {1, 0, 0}});
    world.set_coupling([](const WorldView& block, std::span<Load> loads) {
      loads[0].force.y = block.time() == 1 ? std::nan("") : block.time() == 2 ? 1 : 0;
      if (block.time() == 2) throw std::out_of_range("the host's own");
    });
    EXPECT_TRUE(error_message([&] {
                  world.step(9);
                }).starts_with("step 2: the coupling's load on the ball with id 0"));
    EXPECT_THROW(world.step(9), std::out_of_range);
    world.step(2);
    EXPECT_EQ(world.view().center(0), (Vec3{3, 0, 0}));
  }
}

TEST(View, ShowsWhatBallsCopies) {
  World world = stirred_crowd(kCoupledLaws[0]);
  world.step(5);
  world.remove(world.balls().id[77]);
  const Balls balls = world.balls();
  const WorldView view = world.view();
  ASSERT_EQ(view.size(), balls.size());
  std::map<Id, std::size_t> rows;
  for (std::size_t row = 0; row < view.size(); ++row) rows[view.id(row)] = row;
  for (std::size_t k = 0; k < balls.size(); ++k) {
    const std::size_t row = rows.at(balls.id[k]);
    ASSERT_EQ(view.center(row), center_of(balls, k));
    ASSERT_EQ(view.velocity(row), velocity_of(balls, k));
    ASSERT_EQ(
        std::tuple(view.spin(row).y, view.radius(row), view.mass(row), view.type(row), view.is_frozen(row)),
        std::tuple(balls.wy[k], balls.radius[k], balls.mass[k], balls.type[k], balls.frozen[k] != 0));
  }
}

TEST(Setters, TakeEigenMatricesOfAnyLayoutAndExpressions) {
  const Eigen::Matrix<double, 2, 3> centers{{0, 0, 0}, {5, 6, 7}};
  const Eigen::Matrix3Xf columns = centers.transpose().cast<float>();
  World world;
  const std::vector<Id> ids = world.add(centers, Eigen::Vector2d(1, 2), 2 * centers);
  EXPECT_EQ(world.balls().radius, (std::vector<double>{1, 2}));
  EXPECT_EQ(velocity_of(world.balls(), 1), (Vec3{10, 12, 14}));
  world.set_velocity(ids, columns.transpose());
  world.set_spin(ids, centers.colwise().reverse());
  world.set_center(std::span(ids).first(1), -centers.bottomRows(1));
  const Balls balls = world.balls();
  EXPECT_EQ(velocity_of(balls, 1), (Vec3{5, 6, 7}));
  EXPECT_EQ(balls.wz, (std::vector<double>{7, 0}));
  EXPECT_EQ(center_of(balls, 0), (Vec3{-5, -6, -7}));
  EXPECT_EQ(error_message([&] { world.set_force(ids, columns); }),
            "a matrix of vectors needs 3 columns, not 2; pass its transpose()");
  EXPECT_EQ(error_message([&] { world.add(centers, Eigen::Vector3d(1, 2, 3)); }),
            "there are 3 radii for 2 centers");
}

TEST(Coupling, ItsLackOfMemoryCostsNoSpring) {
  World failing = stirred_crowd(kCoupledLaws[0]);
  World idle = stirred_crowd(kCoupledLaws[0]);
  for (World* world : {&failing, &idle}) world->step(4);
  failing.set_coupling([](const WorldView&, std::span<Load>) { throw std::bad_alloc(); });
  idle.set_coupling([](const WorldView&, std::span<Load>) {});
  EXPECT_THROW(failing.step(3), std::bad_alloc);
  idle.step();
  for (World* world : {&failing, &idle}) {
    world->set_coupling(stir);
    world->step(3);
  }
  EXPECT_EQ(failing.digest(), idle.digest());
}

TEST(Coupling, ItsDragDoesNotPushABallThatHasBeenStopped) {
  for (const Law& law : kCoupledLaws) {
    World world({.law = law});
    world.add({.radius = 0.5, .velocity = {100, 0, 0}});
    world.set_coupling(
        [](const WorldView& block, std::span<Load> loads) { loads[0].force = -2 * block.velocity(0); });
    world.step(3);
    world.set_velocity(0, {});
    world.step();
    EXPECT_EQ(velocity_of(world.balls(), 0), Vec3{});
  }
}

TEST(Coupling, ACallOnItsOwnWorldIsRefused) {
  World world;
  world.add({.radius = 0.5});
  for (const auto& call : std::vector<std::function<void()>>{
           [&] { world.set_coupling({}); }, [&] { world.step(); }, [&] { world.remove(0); },
           [&] { world.contacts(); }, [&] { world.digest(); }, [&] { world.balls(); },
           [&] { world.clumps(); }}) {
    world.set_coupling([&](const WorldView&, std::span<Load>) { call(); });
    EXPECT_TRUE(error_message([&] { world.step(); }).starts_with("a coupling must not call"));
  }
  EXPECT_EQ(world.size(), 1U);
}

}  // namespace
}  // namespace carom::test
