find_package(benchmark REQUIRED)
find_package(nanoflann QUIET)

add_executable(carom_benchmarks main.cpp boxes.cpp costs.cpp detection.cpp equipment.cpp octree.cpp queries.cpp)
carom_compile_options(carom_benchmarks)
target_link_libraries(carom_benchmarks PRIVATE carom_internal benchmark::benchmark)

if(CAROM_BUILD_IO)
  target_sources(carom_benchmarks PRIVATE reading.cpp steps.cpp)
  target_link_libraries(carom_benchmarks PRIVATE carom_io_internal)
  target_compile_definitions(carom_benchmarks PRIVATE CAROM_HAS_IO CAROM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endif()

if(nanoflann_FOUND)
  find_package(TBB REQUIRED)
  target_sources(carom_benchmarks PRIVATE lists.cpp nanoflann_pairs.cpp point_sets.cpp versus_nanoflann.cpp)
  target_link_libraries(carom_benchmarks PRIVATE nanoflann::nanoflann TBB::tbb)
  target_compile_definitions(carom_benchmarks PRIVATE CAROM_HAS_NANOFLANN)
  if(CAROM_BUILD_TESTS)
    add_test(NAME agrees_with_nanoflann COMMAND carom_benchmarks --benchmark_filter=versus.*balls:10000/)
  endif()
else()
  message(NOTICE "nanoflann was not found, so the benchmarks will not compare with it")
endif()

# LAMMPS is looked for when the benchmarks start, so that it can be installed without building again.
find_package(fmt 9 REQUIRED)
target_sources(carom_benchmarks PRIVATE beds.cpp flow.cpp host_loops.cpp hosts.cpp lammps.cpp projections.cpp swept.cpp
                                        threads.cpp versus_lammps.cpp)
target_link_libraries(carom_benchmarks PRIVATE fmt::fmt)

if(TARGET carom_mpi_command)
  find_package(nlohmann_json 3.11 REQUIRED)
  target_sources(carom_benchmarks PRIVATE ranks.cpp)
  target_link_libraries(carom_benchmarks PRIVATE nlohmann_json::nlohmann_json)
  target_compile_definitions(carom_benchmarks PRIVATE CAROM_MPI_COMMAND="$<TARGET_FILE:carom_mpi_command>")
  add_dependencies(carom_benchmarks carom_mpi_command)
  carom_compile_unoptimized(ranks.cpp)
endif()
