// carom-mpi, started as users start it, on a checkpoint of the large flow and on `clusters`.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "carom/generate.hpp"
#include "carom/io/checkpoint.hpp"
#include "carom/io/write.hpp"
#include "flow.hpp"
#include "peers/lammps.hpp"
#include "scratch.hpp"
#include "suites.hpp"

namespace carom::benchmarks {
namespace {

constexpr int kRankSteps = 150;

const Flow& large_flow() {
  static const Flow flow = granular_flow(4, 8);
  return flow;
}

const Scratch& inputs() {
  static const Scratch scratch;
  if (std::filesystem::exists(scratch.path("flow.h5"))) return scratch;
  World world(large_flow().options);
  world.add(large_flow().balls);
  io::write_checkpoint(scratch.path("flow.h5"), world);
  io::write_balls(scratch.path("clusters.npy"), generate("clusters", kManyBalls));
  return scratch;
}

nlohmann::json report_of(std::int64_t ranks, const std::string& arguments) {
  setenv("CAROM_MPI", CAROM_MPI_COMMAND, 1);
  if (!inputs().run(fmt::format("{} \"$CAROM_MPI\" {} --json >report", mpirun(ranks), arguments)))
    throw std::runtime_error("carom-mpi failed");
  return nlohmann::json::parse(std::ifstream(inputs().path("report")));
}

nlohmann::json run_flow(std::int64_t ranks, int threads, int steps) {
  return report_of(ranks, fmt::format("run --resume flow.h5 --steps {} --threads {}", steps, threads));
}

/// carom's times include its first list, and the first sharing out of the balls. LAMMPS's do not.
void ranks_beside_threads(benchmark::State& state) {
  const Lammps lammps(large_flow().balls, large_flow().options.domain);
  const auto keep_best = [&](const char* name, double milliseconds) {
    auto& best = state.counters.try_emplace(name, HUGE_VAL).first->second;
    best = std::min<double>(best, milliseconds);
  };
  for ([[maybe_unused]] const auto iteration : state) {
    const nlohmann::json threads = run_flow(1, 2, kRankSteps);
    const nlohmann::json ranks = run_flow(2, 1, kRankSteps);
    if (threads["digest"] != ranks["digest"])
      throw std::runtime_error("two ranks end in other bits than one");
    keep_best("threads_ms", threads["milliseconds"]);
    keep_best("ranks_ms", ranks["milliseconds"]);
    if (const auto log = lammps.run(flow_commands(large_flow(), kRankSteps, 0.1), 600))
      keep_best("lammps_ms", 1e3 * number_after(*log, "Loop time of"));
  }
}

double most_of(const nlohmann::json& report, const char* key) {
  double most = 0;
  for (const nlohmann::json& rank : report["ranks"]) most = std::max(most, rank[key].get<double>());
  return most;
}

void note_the_busiest(benchmark::State& state, const nlohmann::json& report) {
  for (const char* key : {"balls", "ghosts", "neighbor_ranks", "bytes_sent", "peak_bytes"})
    state.counters[key] = most_of(report, key);
  state.counters["all_balls"] = report["balls"].get<double>();
}

/// The bytes of a step are the difference between two lengths of run.
void flow_traffic(benchmark::State& state) {
  constexpr int kMoreSteps = 10;
  for ([[maybe_unused]] const auto iteration : state) {
    const nlohmann::json report = run_flow(state.range(0), 1, 1);
    note_the_busiest(state, report);
    state.counters["bytes_a_step"] =
        (most_of(run_flow(state.range(0), 1, 1 + kMoreSteps), "bytes_sent") - most_of(report, "bytes_sent")) /
        kMoreSteps;
  }
}

void cluster_balance(benchmark::State& state) {
  for ([[maybe_unused]] const auto iteration : state)
    note_the_busiest(state, report_of(state.range(0), "contacts clusters.npy"));
}

}  // namespace

void register_ranks() {
  benchmark::RegisterBenchmark("ranks/speed", ranks_beside_threads)->Iterations(2)->UseRealTime();
  benchmark::RegisterBenchmark("ranks/traffic", flow_traffic)
      ->RangeMultiplier(2)
      ->Range(1, 16)
      ->Iterations(1)
      ->UseRealTime();
  benchmark::RegisterBenchmark("ranks/clusters", cluster_balance)->Arg(8)->Iterations(1)->UseRealTime();
}

}  // namespace carom::benchmarks
