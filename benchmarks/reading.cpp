#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "carom/generate.hpp"
#include "carom/io/read.hpp"
#include "carom/io/write.hpp"
#include "parallel/stopwatch.hpp"
#include "scratch.hpp"
#include "suites.hpp"

namespace carom::benchmarks {
namespace {

void read_file(benchmark::State& state, const std::string& extension) {
  const Scratch scratch;
  const auto path = scratch.path("balls." + extension);
  io::write_balls(path, generate("uniform", state.range(0)));
  double best = HUGE_VAL;
  for ([[maybe_unused]] const auto iteration : state) {
    parallel::Stopwatch stopwatch;
    state.counters["rows"] = static_cast<double>(io::read_balls(path).balls.size());
    best = std::min(best, stopwatch.lap());
  }
  state.counters["best_ms"] = 1e3 * best;
  state.counters["megabytes"] = 1e-6 * static_cast<double>(std::filesystem::file_size(path));
}

}  // namespace

void register_reading() {
  for (const std::string extension : {"csv", "dump", "xyz", "vtk", "npy"}) {
    auto* read = benchmark::RegisterBenchmark(("read/" + extension).c_str(), read_file, extension);
    read->Arg(kManyBalls)->UseRealTime()->Iterations(5);
    if (extension == "csv") read->Arg(4 * kManyBalls);
  }
}

}  // namespace carom::benchmarks
