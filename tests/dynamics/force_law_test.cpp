// The interface for a law of one's own, through one that is unlike those built in: it reaches across a gap,
// decides when its contacts end, and keeps a history of its own.
#include <cmath>
#include <map>

#include <gtest/gtest.h>

#include "dynamics/gas.hpp"
#include "dynamics/observe/digest.hpp"
#include "dynamics/observe/observation.hpp"
#include "dynamics/restoring.hpp"
#include "dynamics/saving.hpp"

namespace carom::test {
namespace {

/// A thread that forms where things overlap, pulls with a constant force, and snaps at its length. It counts
/// its age.
class Threads final : public CustomLaw {
 public:
  static constexpr double kLength = 0.25;
  static constexpr double kPull = 0.5;

  std::string name() const override { return "threads"; }
  std::vector<HistoryField> history_fields() const override { return {{"age", 1}}; }
  double reach(double /*radius*/) const override { return kLength; }
  double stiffness(double /*reduced_radius*/) const override { return 50; }

  void evaluate(ContactBatch& batch) const override {
    for (std::size_t k = 0; k < batch.size; ++k) {
      if (batch.overlap[k] <= 0 && batch.history[k] == 0) batch.live &= ~(std::uint64_t{1} << k);
      batch.history[k] += batch.advances ? 1 : 0;
      const double push = 50 * std::max(batch.overlap[k], 0.0) - kPull;
      batch.force.x[k] = push * batch.normal.x[k];
      batch.force.y[k] = push * batch.normal.y[k];
      batch.force.z[k] = push * batch.normal.z[k];
    }
  }
};

WorldOptions with_threads(WorldOptions options) {
  options.law = {};
  options.custom_law = std::make_shared<Threads>();
  return options;
}

dynamics::StatePiece whole_state(dynamics::Engine& engine) {
  return dynamics::StatePieces(engine.snapshot(), engine.contacts()).next(engine.state().own_size());
}

TEST(ForceLaw, ActsAcrossAGapOnlyAfterATouchAndUpToItsReach) {
  const Balls ball{.x = {0.8}, .y = {0}, .z = {0}, .radius = {0.5}, .vx = {-1}, .mass = {1}};
  for (const int obstacle : {0, 1, 2}) {
    WorldOptions options{.dt = 1e-4};
    if (obstacle == 1) options.walls = {{Plane{{}, {1, 0, 0}}}};
    if (obstacle == 2) options.walls = {{Mesh{{{{{0, -9, -9}, {0, 9, -9}, {0, 0, 9}}}}}}};
    dynamics::Engine engine(with_threads(options));
    engine.add(dynamics::NewBalls(ball));
    if (obstacle == 0)
      engine.add(dynamics::NewBalls(Balls{.x = {-2}, .y = {0}, .z = {0}, .radius = {2}, .frozen = {1}}));
    engine.step(2900);
    EXPECT_EQ(whole_state(engine).balls.vx[0], -1);
    engine.step(1100);
    EXPECT_NEAR(whole_state(engine).contacts.find("age", 1)->numbers.at(0), 1000, 1);
    engine.step(12'000);
    EXPECT_TRUE(whole_state(engine).contacts.keys.empty());
    // The thread has taken its work out of the rebound.
    EXPECT_NEAR(whole_state(engine).balls.vx[0], std::sqrt(1 - 2 * Threads::kPull * Threads::kLength), 1e-4);
  }
}

TEST(ForceLaw, ItsHistoryOutlastsRebuildsAndARestoreToTheBit) {
  WorldOptions options = gas_options(12);
  options.dt = 0.004;
  const auto end_of = [&](std::optional<double> skin, int threads, bool is_restored) {
    std::tie(options.skin, options.threads) = std::pair(skin, threads);
    dynamics::Engine engine(with_threads(options));
    Balls balls = gas(1200, 12);
    balls.mass.assign(balls.size(), 1);
    engine.add(dynamics::NewBalls(balls));
    engine.step(40);
    if (is_restored) {
      dynamics::Restorer restorer(dynamics::summary_of(engine.snapshot()), engine, 0);
      restorer.add(whole_state(engine));
      std::move(restorer).finish();
    }
    engine.step(20);
    const dynamics::StatePiece state = whole_state(engine);
    return std::pair(dynamics::digest(state.balls), state.contacts.find("age", 1)->numbers);
  };
  const auto expected = end_of(0, 1, false);
  EXPECT_EQ(std::ranges::max(expected.second), 60);
  EXPECT_EQ(end_of({}, 3, true), expected);
  EXPECT_EQ(end_of(0.7, 2, false), expected);
}

TEST(ForceLaw, TheForcesThatAreReportedAreThoseThatActed) {
  const std::vector<Material> sand{{1, 40, 0.3, 0.6, 0.4, 0.1}};
  for (WorldOptions options :
       {WorldOptions{.law = Hertz{30, 10, 2, 1, 0.2}}, WorldOptions{.law = Hertz{}, .materials = sand}}) {
    options.dt = 0.002;
    options.walls = box_walls({{-0.1, -0.1, -0.1}, {9.1, 9.1, 9.1}});
    World world = world_of(gas(600, 9), options);
    const auto total_forces = [&] {
      std::map<Id, Vec3> totals;
      for (const LiveContact& contact : world.contacts()) {
        totals[contact.key.a] += contact.force;
        if (!contact.key.with_wall) totals[contact.key.b] -= contact.force;
      }
      return totals;
    };
    world.step(7);
    const Balls before = world.balls();
    std::map<Id, Vec3> opening = total_forces();
    world.step();
    std::map<Id, Vec3> closing = total_forces();
    const Balls after = world.balls();
    for (std::size_t row = 0; row < after.size(); ++row) {
      if (after.frozen[row] != 0) continue;
      const Vec3 impulse = after.mass[row] * (velocity_of(after, row) - velocity_of(before, row));
      ASSERT_LT(length(impulse - (0.5 * options.dt) * (opening[after.id[row]] + closing[after.id[row]])),
                1e-13);
    }
  }
}

TEST(ForceLaw, ALookAtTheContactsMakesNone) {
  for (const bool looks : {false, true}) {
    dynamics::Engine engine(with_threads({}));
    engine.add(dynamics::NewBalls(Balls{.x = {0, 0.9}, .y = {0, 0}, .z = {0, 0}, .radius = {0.5, 0.5}}));
    if (looks) engine.contacts();
    engine.set_center(std::array<Id, 1>{1}, std::array{Vec3{1.1, 0, 0}});
    engine.step(1);
    EXPECT_TRUE(whole_state(engine).contacts.keys.empty());
  }
}

}  // namespace
}  // namespace carom::test
