// What ranks tell each other in a step, a fill and a resume, and that none is left waiting.
#include <gtest/gtest.h>

#include "carom/mpi/world.hpp"
#include "dynamics/gas.hpp"
#include "dynamics/step/flow/fill.hpp"
#include "error_message.hpp"
#include "failing_allocation.hpp"
#include "geometry/vec3_math.hpp"
#include "mpi/here.hpp"
#include "mpi/shared_world.hpp"

namespace carom::test {
namespace {

/// Grains that fall through an outlet, onto a floor that rises.
WorldOptions shower(const Law& law) {
  return {.dt = 1e-3,
          .gravity = {0, 0, -5},
          .law = law,
          .walls = {{.shape = Plane{{0, 0, -2}, {0, 0, 1}},
                     .velocity = {0, 0, std::holds_alternative<Reflect>(law) ? 0 : 0.5}}},
          .outlets = {{Box{{0, 0, 3}, {15, 15, 3.1}}}},
          .domain = {.period = {20, 20, 0}},
          .skin = 0.3,
          .threads = 1};
}

constexpr Hooke kSoft{.kn = 2, .kt = 0.5, .gamma_n = 1, .friction = 0.5};

TEST(MpiWorld, TakesAStepWithOneExchangeAndOneReduction) {
  if (rank_count() == 1) GTEST_SKIP() << "one rank sends nothing";
  constexpr std::uint64_t kSteps = 10;
  for (const Law& law : {Law(kSoft), Law(Reflect{})}) {
    mpi::World world(MPI_COMM_WORLD, shower(law));
    world.add(those_here(gas(1500, 20)));
    world.set_coupling([](const WorldView&, std::span<Load>) {});
    if (std::holds_alternative<Reflect>(law)) world.set_coupling({});
    world.step(kSteps);
    int calls_without_rebuild = 0;
    for (int call = 0; call < 30; ++call) {
      const mpi::RankStats before = world.rank_stats();
      const std::uint64_t rebuilds = world.stats().rebuilds;
      const std::vector<Tally> tallies = world.outlet_tallies();
      world.step(kSteps);
      if (world.stats().rebuilds != rebuilds) continue;
      ++calls_without_rebuild;
      EXPECT_EQ(world.rank_stats().exchanges - before.exchanges, kSteps);
      // A call ends with a roll call, and with one gathering if balls have left.
      EXPECT_EQ(world.rank_stats().collectives - before.collectives,
                kSteps + 1 + (tallies == world.outlet_tallies() ? 0 : 3));
    }
    EXPECT_GT(calls_without_rebuild, 10);
    EXPECT_GT(world.stats().rebuilds, 1U);
    EXPECT_GT(world.outlet_tallies()[0].balls, 0U);
  }
}

void pull_and_drag(const WorldView& block, std::span<Load> loads) {
  for (std::size_t row = 0; row < block.size(); ++row)
    loads[row] = {-block.mass(row) * (block.velocity(row) + block.center(row)), -1e-3 * block.spin(row)};
}

TEST(MpiWorld, RefusesACouplingThatOnlySomeRanksGive) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks == 1) GTEST_SKIP() << "it takes two ranks";
  mpi::World shared(MPI_COMM_WORLD, shower(kSoft));
  shared.add(those_here(gas(600, 20)));
  shared.step(3);
  EXPECT_THROW(shared.set_coupling(rank == 0 ? Coupling(pull_and_drag) : Coupling()), Error);
  shared.step(3);
  EXPECT_EQ(shared.steps(), 6U);
}

TEST(MpiWorld, HasTheBitsOfOneProcessUnderACouplingEvenIfThatThrowsOnOneRank) {
  for (const Law& law : {Law(kSoft), Law(Impulse{})}) {
    const Balls all = gas(600, 20);
    World alone = world_of(all, shower(law));
    mpi::World shared(MPI_COMM_WORLD, shower(law));
    shared.add(those_here(all));
    alone.set_coupling(pull_and_drag);
    shared.set_coupling(pull_and_drag);
    alone.step(40);
    shared.step(40);
    EXPECT_EQ(shared.digest(), alone.digest());
    EXPECT_EQ(shared.own_view().size(), shared.rank_stats().balls);

    const Coupling fails = [&](const WorldView& block, std::span<Load>) {
      for (std::size_t row = 0; row < block.size(); ++row) {
        if (block.id(row) == all.id[0] && block.time() > 0.0425) throw Error("the fluid has failed");
      }
    };
    alone.set_coupling(fails);
    shared.set_coupling(fails);
    EXPECT_THROW(alone.step(9), Error);
    EXPECT_TRUE(error_message([&] { shared.step(9); }).ends_with("the fluid has failed"));
    EXPECT_EQ(shared.steps(), 43U);
    EXPECT_EQ(shared.digest(), alone.digest());
  }
}

TEST(MpiWorld, KeepsItsStagesTogetherIfACouplingThrowsOnOneRankAtACheck) {
  for (const std::uint64_t stage_steps : {100, 220}) {
    WorldOptions options = shower(Impulse{});
    options.stages = {
        {.steps = stage_steps, .until = Condition{.measure = Observable::pressure, .above = 1e9}},
        {.steps = 5, .gravity = Vec3{1, 0, 0}}};
    const Balls all = gas(100, 20);
    World alone = world_of(all, options);
    mpi::World shared(MPI_COMM_WORLD, options);
    shared.add(those_here(all));
    const auto run = [&](auto& world) {
      world.step(99);
      world.set_coupling([&](const WorldView& block, std::span<Load>) {
        for (std::size_t row = 0; row < block.size(); ++row) {
          if (block.id(row) == all.id[0] && block.time() > 99.5 * options.dt)
            throw Error("the fluid has failed");
        }
      });
      EXPECT_THROW(world.step(9), Error);
      EXPECT_EQ(world.stage(), 0U);
      world.set_coupling({});
      world.run();
      return std::pair(world.steps(), world.digest());
    };
    EXPECT_EQ(run(shared), run(alone));
  }
}

TEST(MpiWorld, LeavesNoRankWaitingWhereverAnotherRunsOutOfMemoryInAStep) {
  if (rank_count() != 2) GTEST_SKIP() << "two ranks are enough";
  const Balls own = those_here(gas(300, 20));
  int failures = 0;
  for (long failing = 1; failing < 40; ++failing) {
    mpi::World world(MPI_COMM_WORLD, shower(kSoft));
    world.add(own);
    world.restart_averages();
    world.step(2);
    allocations_until_failure = this_rank() == 1 ? failing : 0;
    const std::string message = error_message([&] {
      world.step(40);
      allocations_until_failure = 0;
      throw Error("");
    });
    failures += message == "rank 1: out of memory" ? 1 : 0;
  }
  EXPECT_GT(failures, 20);
}

TEST(MpiWorld, SharesOutTheSlabsOfAFill) {
  const WorldOptions options{.domain = {.period = {90, 0, 0}}, .threads = 1};
  // So full that some slabs pass grains on.
  const Fill fill{.region = Box{{0, 0, 0}, {90, 5, 5}},
                  .grains = {.sizes = UniformSizes{0.3, 0.5}},
                  .packing_fraction = 0.31};
  const Fill first{.region = Box{{0, 0, 0}, {20, 5, 5}}, .grains = {.sizes = 0.5}, .count = 150};
  World alone(options);
  alone.fill(first);
  dynamics::fill(fill, dynamics::Engine::of(alone), "fill", 270);
  mpi::Ranks ranks(MPI_COMM_WORLD);
  ranks.together([&] {
    World shared = mpi::make_shared_world(ranks, options);
    shared.fill(first);
    const std::size_t own = dynamics::fill(fill, dynamics::Engine::of(shared), "fill", 270).size();
    EXPECT_EQ(shared.digest(), alone.digest());
    EXPECT_LT(own, 1.3 * static_cast<double>(alone.size()) / rank_count());
  });
  EXPECT_EQ(alone.contact_count(), 0U);
}

}  // namespace
}  // namespace carom::test
