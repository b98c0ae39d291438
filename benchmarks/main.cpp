#include <benchmark/benchmark.h>

#include <exception>
#include <iostream>
#include <string>

#include "carom/simd.hpp"
#include "parallel/team.hpp"
#include "suites.hpp"

int main(int argc, char** argv) try {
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
  carom::benchmarks::register_costs();
  carom::benchmarks::register_hosts();
  carom::benchmarks::register_swept();
  carom::benchmarks::register_versus_lammps();
#ifdef CAROM_HAS_IO
  carom::benchmarks::register_reading();
  carom::benchmarks::register_steps();
#endif
#ifdef CAROM_MPI_COMMAND
  carom::benchmarks::register_ranks();
#endif
#ifdef CAROM_HAS_NANOFLANN
  carom::benchmarks::register_versus_nanoflann();
#endif
  return benchmark::RunSpecifiedBenchmarks() > 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "carom_benchmarks: " << error.what() << '\n';
  return 1;
}
