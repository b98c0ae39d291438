#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <stdexcept>

#include "carom/detector.hpp"
#include "carom/generate.hpp"
#include "generate/sets.hpp"
#include "parallel/stopwatch.hpp"
#include "peers/lammps.hpp"
#include "suites.hpp"

namespace carom::benchmarks {
namespace {

constexpr int kNeighborBuilds = 2;
constexpr int kNeighborSeconds = 25;

/// Balls sorted in space, and bins of about one ball each. For radii of many sizes, `multi` with a class for
/// each octave; `bin` would size every search for the largest.
std::string neighbor_commands(const Balls& balls, Vec3 extent) {
  const auto [least, most] = std::ranges::minmax(balls.radius);
  const double bin = std::max(2 * std::min(most, 2 * least),
                              std::cbrt(extent.x * extent.y * extent.z / static_cast<double>(balls.size())));
  std::string style = fmt::format("neighbor 0 bin\nneigh_modify binsize {}\n", bin);
  if (most > 2 * least) {
    std::set<int> octaves;
    for (const double radius : balls.radius) octaves.insert(std::ilogb(radius / least));
    style = fmt::format(
        "neighbor 0 multi\ncomm_modify mode multi reduce/multi\nneigh_modify collection/interval {}",
        octaves.size());
    for (const int octave : octaves)
      style += fmt::format(
          " {}", 2.0001 * std::min(most, octave == 0 && octaves.size() == 2 ? least
                                                                            : std::ldexp(least, octave + 1)));
  }
  return fmt::format(
      "comm_modify vel yes\natom_modify sort 1 {}\nread_data balls.data\npair_style gran/hooke 1 0 0 0 0 "
      "0\npair_coeff * *\n{}\n"
      "neigh_modify every 1 delay 0 check no one 10000 page 1000000\nrun {}\n",
      bin, style, kNeighborBuilds);
}

/// LAMMPS's figure is its neighbor timer alone, without reading, sorting or exchanging balls.
void search_beside_lammps(benchmark::State& state, std::string_view scene) {
  const Balls balls = generate(scene, state.range(0));
  const Lammps lammps(balls, {});
  const std::optional<std::string> log =
      lammps.run(neighbor_commands(balls, lammps.extent()), kNeighborSeconds);
  Detector detector;
  const auto pairs = static_cast<double>(detector.pairs(balls).size());
  double best = std::numeric_limits<double>::infinity();
  for ([[maybe_unused]] const auto iteration : state) {
    parallel::Stopwatch stopwatch;
    detector.pairs(balls);
    best = std::min(best, stopwatch.lap());
  }
  state.counters["carom_ms"] = 1e3 * best;
  if (!log) return state.SetLabel(fmt::format("LAMMPS fails, or takes over {} s", kNeighborSeconds));
  if (number_after(*log, "Total # of neighbors =") != pairs)
    throw std::runtime_error(std::string(scene) + ": LAMMPS counts other pairs");
  state.counters["lammps_ms"] = 1e3 * number_after(*log, "Neigh   |") / kNeighborBuilds;
  state.counters["ratio"] = state.counters["lammps_ms"] / state.counters["carom_ms"];
}

}  // namespace

void register_versus_lammps() {
  if (!Lammps::is_installed()) return benchmark::AddCustomContext("lammps", "not installed, so not compared");
  for (const GeneratedSet& scene : generated_sets()) {
    if (!scene.standard) continue;
    benchmark::RegisterBenchmark(("versus_lammps/" + std::string(scene.name)).c_str(), search_beside_lammps,
                                 scene.name)
        ->ArgName("balls")
        ->Arg(kManyBalls)
        ->Iterations(6)
        ->UseRealTime();
  }
}

}  // namespace carom::benchmarks
