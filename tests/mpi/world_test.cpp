#include "carom/mpi/world.hpp"

#include <gtest/gtest.h>

#include "../../apps/examples/elastic_plastic.hpp"
#include "dynamics/every_experiment.hpp"
#include "dynamics/every_term.hpp"
#include "equipment/plant.hpp"
#include "error_message.hpp"
#include "mpi/here.hpp"
#include "stress/mixed_scene.hpp"

namespace carom::test {
namespace {

void expect_the_same(const mpi::World& shared, const World& alone) {
  EXPECT_EQ(shared.digest(), alone.digest());
  EXPECT_EQ(shared.size(), alone.size());
  EXPECT_EQ(shared.rank_stats().balls, shared.own_balls().size());
  EXPECT_EQ(shared.contact_count(), alone.contact_count());
  EXPECT_EQ(shared.measure().stress, alone.measure().stress);
  EXPECT_EQ(shared.outlet_tallies(), alone.outlet_tallies());
  EXPECT_EQ(measurements_of(shared), measurements_of(alone));
  EXPECT_EQ(shared.warnings(), alone.warnings());
  const std::vector<WallLoad> loads = shared.wall_loads();
  const std::vector<WallLoad> means = shared.mean_wall_loads();
  for (std::size_t wall = 0; wall < loads.size(); ++wall) {
    EXPECT_EQ(loads[wall].torque, alone.wall_loads()[wall].torque);
    EXPECT_EQ(means[wall].force, alone.mean_wall_loads()[wall].force);
  }
  EXPECT_EQ(shared.peak_overlap(), alone.peak_overlap());
}

TEST(MpiWorld, HasTheBitsOfOneProcessWithWallsPoursAndOutlets) {
  for (const Law& law : every_law()) {
    // Hard balls wait for an exchange in every round, so they get one count of ranks.
    if (std::holds_alternative<Impulse>(law) && rank_count() != 3) continue;
    WorldOptions options = plant(law);
    options.threads = 1;
    World alone(options);
    mpi::World shared(MPI_COMM_WORLD, options);
    alone.restart_averages();
    shared.restart_averages();
    const Fill fill{.region = Box{{-2, -2, 1}, {2, 2, 2}}, .grains = {.sizes = 0.2}, .count = 60};
    for (int half = 0; half < 2; ++half) {
      alone.step(600);
      shared.step(600);
      expect_the_same(shared, alone);
      if (half > 0) continue;
      alone.fill(fill);
      shared.fill(fill);
    }
  }
}

TEST(MpiWorld, HasTheBitsOfOneProcessInAPeriodicCrowdWithGiants) {
  for (const Law& law : {Law(Reflect{}), Law(Hooke{.kn = 20, .kt = 6, .gamma_n = 1, .friction = 0.5})}) {
    WorldOptions options{.dt = 0.01,
                         .gravity = {3, 0, -1},
                         .law = law,
                         .walls = {{Plane{{}, {0, 0, 1}}}},
                         .domain = {.period = {16, 16, 0}, .xy = 3},
                         .threads = 1};
    add_every_measurement(options);
    Balls all = gas(2500, 16);
    all.type.resize(all.size());
    for (std::size_t row = 0; row < all.size(); ++row) all.type[row] = 1 + row % 2;
    World alone = world_of(all, options);
    mpi::World shared(MPI_COMM_WORLD, options);
    shared.add(those_here(all));
    alone.step(250);
    shared.step(250);
    expect_the_same(shared, alone);
    EXPECT_LT(shared.own_balls().size(), 2500U * 3 / 2 / rank_count());
  }
}

TEST(MpiWorld, HasTheBitsOfOneProcessWithCohesionBondsAndDrag) {
  for (const WorldOptions& options : every_term()) {
    World alone = world_of(crowd_for_terms(), options);
    mpi::World shared(MPI_COMM_WORLD, options);
    shared.add(those_here(crowd_for_terms()));
    alone.step(100);
    shared.step(100);
    expect_the_same(shared, alone);
    EXPECT_EQ(shared.bond_count(), alone.bond_count());
    EXPECT_EQ(shared.measure().elastic_energy, alone.measure().elastic_energy);
  }
}

TEST(MpiWorld, HasTheBitsOfOneProcessInEveryExperiment) {
  for (const WorldOptions& options : every_experiment()) {
    if (std::holds_alternative<Impulse>(options.law) && rank_count() != 2) continue;
    World alone(options);
    mpi::World shared(MPI_COMM_WORLD, options);
    alone.run();
    shared.run();
    expect_the_same(shared, alone);
    EXPECT_EQ(shared.wall_poses(), alone.wall_poses());
  }
}

TEST(MpiWorld, HasTheBitsOfOneProcessInMixedScenesAndOverAResume) {
  const std::filesystem::path checkpoint = "mixed_" + std::to_string(rank_count()) + ".h5";
  // Hard balls wait for an exchange in every round, which is slow with more ranks than cores.
  play_rounds(rank_count() == 2 ? kMixedScenes : 5, [&](Scatter& random) {
    const MixedScene scene(random);
    const WorldOptions& options = scene.options;
    if (std::holds_alternative<Impulse>(options.law) && rank_count() != 2) return;
    World alone(options);
    if (!scene.runs_to_its_end(alone)) return;
    mpi::World shared(MPI_COMM_WORLD, options);
    shared.step(random.below(alone.steps()));
    shared.write_checkpoint(checkpoint);
    shared = mpi::World::from_checkpoint(MPI_COMM_WORLD, checkpoint, 1);
    shared.run();
    EXPECT_EQ(outcome_of(shared), outcome_of(alone));
  });
}

void expect_the_same_gas_after(std::uint64_t steps, WorldOptions options) {
  options.threads = 1;
  World alone = world_of(gas(900, 12), options);
  mpi::World shared(MPI_COMM_WORLD, options);
  shared.add(those_here(gas(900, 12)));
  alone.step(steps);
  shared.step(steps);
  expect_the_same(shared, alone);
}

TEST(MpiWorld, HasTheBitsOfOneProcessForHardBallsUnderDamping) {
  WorldOptions options = gas_options(12);
  options.law = Impulse{0.5, 0.3};
  options.damping = {.viscous = 0.8};
  expect_the_same_gas_after(5, options);
}

TEST(MpiWorld, HasTheBitsOfOneProcessUnderACustomLaw) {
  WorldOptions options = gas_options(12);
  options.law = {};
  options.custom_law = std::make_shared<ElasticPlastic>(20, 60);
  expect_the_same_gas_after(30, options);
}

// Each round of hard balls' contacts costs an exchange, so the run is short.
TEST(MpiWorld, HasTheBitsOfOneProcessInACrowdOfHardBallsInATurnedCell) {
  const WorldOptions options{.dt = 0.03,
                             .gravity = {3, 0, -1},
                             .law = Impulse{0.5, 0.3},
                             .domain = {.period = {13, 13, 13}, .xy = 3, .rotation = {1, 2, 3, 4}},
                             .threads = 1};
  const Balls all = gas(1200, 13);
  World alone = world_of(all, options);
  mpi::World shared(MPI_COMM_WORLD, options);
  shared.add(those_here(all));
  alone.step(20);
  shared.step(20);
  expect_the_same(shared, alone);
  EXPECT_GT(alone.stats().rebuilds, 2U);
}

TEST(MpiWorld, HasTheBitsOfOneProcessWhereBulletsDivideItsSteps) {
  for (const Law& law : {Law(Impulse{0.5, 0.3}), Law(Impulse{}), Law(Hertz{1e4, 1e4, 9, 9, 0.5})}) {
    if (std::holds_alternative<Impulse>(law) && rank_count() > 3) continue;
    const WorldOptions options{
        .dt = 0.01, .law = law, .walls = {{Box{{-2, -2, -2}, {32, 32, 32}}}}, .threads = 1};
    Balls all = gas(500, 30);
    all.vx[1] = 1000;
    all.vy[2] = -700;
    World alone = world_of(all, options);
    mpi::World shared(MPI_COMM_WORLD, options);
    shared.add(those_here(all));
    alone.step(3);
    shared.step(3);
    expect_the_same(shared, alone);
    EXPECT_GT(alone.stats().divided_steps, 0U);
  }
}

TEST(MpiWorld, NumbersBallsRankByRankAndRefusesAnIdThatAnotherRankHas) {
  mpi::World world(MPI_COMM_WORLD);
  Balls one{.x = {3.0 * this_rank()}, .y = {0}, .z = {0}, .radius = {1}};
  EXPECT_EQ(world.add(one), std::vector{static_cast<Id>(this_rank())});
  one.id = {this_rank() == 0 ? static_cast<Id>(rank_count() - 1) : 100U + this_rank()};
  EXPECT_NE(error_message([&] { world.add(one); }).find("is repeated, or already in use"), std::string::npos);
  EXPECT_EQ(world.size(), static_cast<std::uint64_t>(rank_count()));
}

TEST(MpiWorld, ThrowsOneRanksBlowUpOnAllAndRefusesEvents) {
  mpi::World world(MPI_COMM_WORLD, {.dt = 1, .law = Hooke{.kn = 1e60}});
  world.add(those_here({.x = {0, 1, 50, 90},
                        .y = {0, 0, 0, 0},
                        .z = {0, 0, 0, 0},
                        .radius = {1, 1, 1, 1},
                        .id = {0, 1, 2, 3}}));
  EXPECT_NE(error_message([&] { world.step(9); }).find("id 0 meets the ball with id 1"), std::string::npos);
  EXPECT_TRUE(error_message([] {
                mpi::World(MPI_COMM_WORLD, {.record_events = true});
              }).starts_with("events cannot"));
}

}  // namespace
}  // namespace carom::test
