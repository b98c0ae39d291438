#include <benchmark/benchmark.h>

#include <cmath>

#include "carom/world.hpp"
#include "suites.hpp"
#include "turns.hpp"

namespace carom::benchmarks {
namespace {

constexpr double kDrumRadius = 36;
constexpr double kDrumLength = 90;

Mesh drum_mesh(int rings) {
  constexpr int kAround = 350;
  const auto corner = [=](int around, int along) {
    const double angle = 2 * M_PI * (around % kAround) / kAround;
    return Vec3{kDrumRadius * std::cos(angle), kDrumLength * along / rings, kDrumRadius * std::sin(angle)};
  };
  Mesh mesh;
  for (int i = 0; i < kAround; ++i) {
    for (int j = 0; j < rings; ++j) {
      mesh.triangles.push_back({corner(i, j), corner(i + 1, j), corner(i + 1, j + 1)});
      mesh.triangles.push_back({corner(i, j), corner(i, j + 1), corner(i + 1, j + 1)});
    }
  }
  return mesh;
}

World drum(const WallShape& shape, double softness) {
  const double kn = 2e5 / (softness * softness);
  return World({.dt = 2e-4 * softness,
                .gravity = {0, 0, -1},
                .law = Hooke{.kn = kn, .kt = kn * 2 / 7, .gamma_n = 200 / softness, .friction = 0.5},
                .walls = {{.shape = shape, .spin = {0, 0.03, 0}}},
                .domain = {.period = {0, kDrumLength, 0}}});
}

/// 100,000 grains that have fallen to the bottom of a turning drum, which is a cylinder or 700 triangles for
/// each ring.
void mesh_cost(benchmark::State& state) {
  const Cylinder cylinder{{}, {0, kDrumLength, 0}, kDrumRadius};
  World soft = drum(cylinder, 30);
  soft.fill({.region = cylinder, .grains = {.sizes = 0.5}, .count = 100'000});
  soft.step(2500);
  World smooth = drum(cylinder, 10);
  smooth.add(soft.balls());
  smooth.step(300);
  World meshed = drum(drum_mesh(static_cast<int>(state.range(0))), 10);
  meshed.restore(smooth.state());
  meshed.step(100);
  time_in_turns(state, [&] { smooth.step(200); }, "mesh", [&] { meshed.step(200); });
}

void fill_million(benchmark::State& state) {
  for ([[maybe_unused]] const auto iteration : state) {
    const double fraction = 0.01 * static_cast<double>(state.range(0));
    const double edge = std::cbrt(1e6 * M_PI / 6 / fraction);
    World().fill({.region = Box{{}, {edge, edge, edge}}, .grains = {.sizes = 0.5}, .count = 1'000'000});
  }
}

}  // namespace

void register_equipment() {
  benchmark::RegisterBenchmark("equipment/mesh", mesh_cost)
      ->ArgName("rings")
      ->Arg(1)
      ->Arg(143)
      ->UseManualTime()
      ->Iterations(3);
  benchmark::RegisterBenchmark("equipment/fill", fill_million)
      ->ArgName("percent")
      ->Arg(15)
      ->Arg(30)
      ->UseRealTime()
      ->Iterations(1);
}

}  // namespace carom::benchmarks
