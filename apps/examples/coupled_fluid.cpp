// A host that exchanges forces with a World at every step. Its fluid is a stack of layers, each with one
// velocity, which drag grains along and are slowed by them.
#include <Eigen/Core>
#include <algorithm>
#include <carom/carom.hpp>
#include <cstdio>
#include <numeric>
#include <vector>

namespace {

constexpr double kSide = 20;
constexpr int kLayers = 10;
constexpr double kLayerMass = 200;
constexpr double kDrag = 2;
constexpr double kStep = 1e-3;

std::size_t layer_of(const carom::Vec3& center) {
  return static_cast<std::size_t>(std::clamp(center.z * kLayers / kSide, 0.0, kLayers - 1.0));
}

/// Grains on a cubic lattice, shaken a little.
void add_grains(carom::World& world) {
  constexpr int kAcross = 16;
  Eigen::MatrixX3d centers(kAcross * kAcross * kAcross, 3);
  for (int k = 0; k < centers.rows(); ++k)
    centers.row(k) =
        Eigen::RowVector3i(k % kAcross, k / kAcross % kAcross, k / (kAcross * kAcross)).cast<double>();
  world.add((centers.array() + 0.5) * kSide / kAcross, 0.5, 0.2 * (7 * centers.array()).sin());
}

}  // namespace

int main() try {
  carom::World world({.dt = kStep,
                      .law = carom::Hertz{.kn = 1e4, .kt = 1e4, .gamma_n = 20, .friction = 0.3},
                      .domain = {.period = {kSide, kSide, 0}}});
  add_grains(world);
  std::vector<double> flow(kLayers);
  std::iota(flow.begin(), flow.end(), 0);

  // Threads call this at once, each with its own block of balls. The host keeps what it needs by id, and adds
  // it up afterwards, so that its own results do not depend on the threads either.
  std::vector<double> drag_by_id(world.size());
  world.set_coupling([&](const carom::WorldView& block, std::span<carom::Load> loads) {
    for (std::size_t row = 0; row < block.size(); ++row) {
      const double drag = kDrag * (flow[layer_of(block.center(row))] - block.velocity(row).x);
      loads[row].force.x = drag_by_id[block.id(row)] = drag;
    }
  });

  const auto momentum = [&] {
    return world.measure().momentum.x + kLayerMass * std::reduce(flow.begin(), flow.end());
  };
  const double at_start = momentum();
  std::vector<std::size_t> layer_by_id(world.size());
  for (int step = 1; step <= 1500; ++step) {
    world.step();
    const carom::WorldView grains = world.view();
    for (std::size_t row = 0; row < grains.size(); ++row)
      layer_by_id[grains.id(row)] = layer_of(grains.center(row));
    for (std::size_t id = 0; id < drag_by_id.size(); ++id)
      flow[layer_by_id[id]] -= drag_by_id[id] * kStep / kLayerMass;
    if (step % 500 == 0)
      std::printf("time %.1f: the grains have %.0f%% of the momentum, and the total is %.2f of the start\n",
                  world.time(), 100 * world.measure().momentum.x / at_start, momentum() / at_start);
  }
} catch (const carom::Error& error) {
  std::puts(error.what());
  return 1;
}
