// For two ranks.
#include <carom/mpi/detector.hpp>
#include <carom/mpi/rank_stats.hpp>
#include <carom/mpi/world.hpp>
#include <iostream>

#include "check.hpp"

namespace {

void use_detector() {
  const carom::Balls mine = carom::mpi::generate(MPI_COMM_WORLD, "uniform", 1000, 1);
  carom::mpi::Detector detector(MPI_COMM_WORLD, {.threads = 1});
  check(mine.size() == 500 && detector.count(mine) == 1144);
  const std::span<const carom::IdPair> pairs = detector.pairs(mine, mine.id);
  const carom::mpi::RankStats stats = detector.rank_stats();
  check(pairs[0].a < pairs[0].b && detector.stats().pair_tests > 0);
  check(stats.balls > stats.ghosts && stats.neighbor_ranks <= 1 && stats.bytes_sent > 0);
  check(stats.exchanges * stats.collectives > 0 &&
        stats.compute_seconds * stats.exchange_seconds * stats.wait_seconds > 0);
}

void use_world(const std::filesystem::path& checkpoint) {
  carom::mpi::World world(MPI_COMM_WORLD,
                          {.dt = 0.125, .walls = carom::box_walls({{}, {9, 9, 9}}), .threads = 1});
  check(world.add({.x = {1}, .y = {1}, .z = {1}, .radius = {0.5}}).size() == 1);
  world.fill({.region = carom::Box{{3, 3, 3}, {8, 8, 8}}, .grains = {.sizes = 0.5}, .count = 8});
  world.set_coupling([](const carom::WorldView&, std::span<carom::Load>) {});
  world.step(8);
  check(world.own_clumps().empty());
  check(world.own_view().size() == world.own_balls().size() && world.stats().rebuilds > 0);
  check(world.size() == 10 && world.contact_count() == 1 && world.bond_count() == 0 &&
        world.measure().balls == 10 && world.measure(carom::Box{{}, {2, 2, 2}}).balls == 2);
  check(world.wall_loads().size() == 6 && world.warnings().empty() && world.steps() == 8 &&
        world.time() == 1);
  check(world.own_balls().size() == world.rank_stats().balls && world.options().dt == 0.125);
  check(world.pour_tallies().empty() && world.outlet_tallies().empty());
  world.write_checkpoint(checkpoint, 16);
  check(carom::mpi::World::from_checkpoint(MPI_COMM_WORLD, checkpoint, 1).digest() == world.digest());
}

}  // namespace

int main(int argc, char** argv) try {
  int level = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  use_detector();
  use_world("ranks.h5");
  MPI_Finalize();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
