find_package(benchmark REQUIRED)
find_package(nanoflann QUIET)

add_executable(carom_benchmarks main.cpp boxes.cpp costs.cpp detection.cpp equipment.cpp octree.cpp queries.cpp)
carom_compile_options(carom_benchmarks)
target_link_libraries(carom_benchmarks PRIVATE carom_internal benchmark::benchmark)

if(CAROM_BUILD_IO)
  target_sources(carom_benchmarks PRIVATE reading.cpp)
  target_link_libraries(carom_benchmarks PRIVATE carom_io_internal)
  target_compile_definitions(carom_benchmarks PRIVATE CAROM_HAS_IO)
endif()

if(nanoflann_FOUND)
  find_package(TBB REQUIRED)
  target_sources(carom_benchmarks PRIVATE nanoflann_pairs.cpp versus_nanoflann.cpp)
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
target_sources(carom_benchmarks PRIVATE flow.cpp lammps.cpp versus_lammps.cpp)
target_link_libraries(carom_benchmarks PRIVATE fmt::fmt)
