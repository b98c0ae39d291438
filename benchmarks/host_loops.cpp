#include "host_loops.hpp"

#include <benchmark/benchmark.h>

#include <vector>

#include "geometry/vec3_math.hpp"
#include "parallel/arrays.hpp"

namespace carom::benchmarks {
namespace {

constexpr double kDrag = 0.01;

void drag(const WorldView& block, std::span<Load> loads) {
  for (std::size_t row = 0; row < block.size(); ++row) loads[row].force = -kDrag * block.velocity(row);
}

void set_drag(World& world, const parallel::Team& team) {
  static std::vector<Id> ids;
  static std::vector<Vec3> forces;
  const WorldView balls = world.view();
  ids.resize(balls.size());
  forces.resize(balls.size());
  parallel::for_each_row(balls.size(), team, [&](std::size_t row) {
    ids[row] = balls.id(row);
    forces[row] = -kDrag * balls.velocity(row);
  });
  world.set_force(ids, forces);
  world.step();
}

}  // namespace

void with_coupling(World& world) {
  world.set_coupling(drag);
  world.step();
  benchmark::DoNotOptimize(world.view().center(0));
}

void with_set_force(World& world) { set_drag(world, parallel::Team(1)); }
void with_threaded_set_force(World& world) { set_drag(world, parallel::Team(world.options().threads)); }

void with_turnover(World& world) {
  constexpr std::size_t kBalls = 4;
  const WorldView view = world.view();
  std::vector<Id> leaving;
  std::vector<Vec3> centers;
  std::vector<double> radii;
  for (std::size_t k = 0; k < kBalls; ++k) {
    const std::size_t row = (world.steps() * kBalls + k) * 7919 % view.size();
    leaving.push_back(view.id(row));
    centers.push_back(view.center(row));
    radii.push_back(view.radius(row));
  }
  world.remove(leaving);
  world.add(centers, radii);
  world.step();
}

}  // namespace carom::benchmarks
