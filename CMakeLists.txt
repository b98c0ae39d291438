cmake_minimum_required(VERSION 3.25)
project(carom VERSION 0.1.0 DESCRIPTION "Exact, reproducible collision detection for millions of balls"
        LANGUAGES CXX)

option(CAROM_BUILD_IO "Build carom::io, the file readers and writers" ${PROJECT_IS_TOP_LEVEL})
option(CAROM_BUILD_APPS "Build the carom command and the examples" ${PROJECT_IS_TOP_LEVEL})
option(CAROM_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CAROM_BUILD_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(CAROM_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
endif()

include(cmake/CompileOptions.cmake)

add_subdirectory(lib)
if(CAROM_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
