#include <benchmark/benchmark.h>

#include <algorithm>
#include <exception>
#include <iostream>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "carom/simd.hpp"
#include "parallel/team.hpp"
#include "suites.hpp"
#include "thread_reporter.hpp"

namespace {

/// Null unless --benchmark_out is for JSON. Google Benchmark does not hand over its own.
std::unique_ptr<benchmark::BenchmarkReporter> file_reporter(std::span<char*> arguments) {
  const auto has = [&](std::string_view start) {
    return std::ranges::any_of(arguments,
                               [=](std::string_view argument) { return argument.starts_with(start); });
  };
  if (!has("--benchmark_out=") || has("--benchmark_out_format=c")) return nullptr;
  return std::make_unique<benchmark::JSONReporter>();
}

}  // namespace

int main(int argc, char** argv) try {
  const auto json_file = file_reporter({argv, argv + argc});
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
  benchmark::AddCustomContext("simd", std::string(carom::simd_target()));
  benchmark::AddCustomContext("threads", std::to_string(carom::parallel::Team().size()));

  carom::benchmarks::register_detection();
  carom::benchmarks::register_octree();
  carom::benchmarks::register_boxes();
  carom::benchmarks::register_queries();
  carom::benchmarks::register_equipment();
  carom::benchmarks::register_wall_costs();
  carom::benchmarks::register_costs();
  if (benchmark::GetBenchmarkFilter().find("huge") != std::string::npos) carom::benchmarks::register_huge();
  carom::benchmarks::register_threads();
  carom::benchmarks::register_projections();
  carom::benchmarks::register_hosts();
  carom::benchmarks::register_measurements();
  carom::benchmarks::register_swept();
  carom::benchmarks::register_versus_lammps();
#ifdef CAROM_HAS_IO
  carom::benchmarks::register_reading();
  carom::benchmarks::register_steps();
#endif
#ifdef CAROM_MPI_COMMAND
  carom::benchmarks::register_ranks();
#endif
#ifdef CAROM_HAS_EMBREE
  carom::benchmarks::register_versus_query_peers();
#endif
#ifdef CAROM_HAS_NANOFLANN
  carom::benchmarks::register_versus_nanoflann();
  carom::benchmarks::register_lists();
#endif
  carom::benchmarks::ThreadReporter display(*benchmark::CreateDefaultDisplayReporter());
  std::optional<carom::benchmarks::ThreadReporter> file;
  if (json_file) file.emplace(*json_file);
  return benchmark::RunSpecifiedBenchmarks(&display, file ? &*file : nullptr) > 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "carom_benchmarks: " << error.what() << '\n';
  return 1;
}
