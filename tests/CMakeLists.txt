find_package(GTest REQUIRED)
find_package(TBB REQUIRED)
set(CAROM_PYTHON /usr/bin/python3 CACHE FILEPATH "The Python that the tests use")

add_library(carom_test_main OBJECT main.cpp)
carom_compile_options(carom_test_main)
target_include_directories(carom_test_main PUBLIC .)
target_link_libraries(carom_test_main PUBLIC carom_internal GTest::gtest TBB::tbb)

# One test program for a folder. Its files compile as one unit, so that GoogleTest is parsed once.
# With EVERY_SIMD_TARGET it runs once more under each lower instruction set, which under the sanitizers would
# take minutes each.
function(carom_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg EVERY_SIMD_TARGET "" "SOURCES;LIBRARIES")
  add_executable(${name}_tests ${arg_SOURCES})
  carom_compile_options(${name}_tests)
  set_target_properties(${name}_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${name}_tests PRIVATE $<$<CONFIG:Release>:-O1>)
  target_link_libraries(${name}_tests PRIVATE carom_test_main ${arg_LIBRARIES})
  add_test(NAME ${name} COMMAND ${name}_tests)
  if(arg_EVERY_SIMD_TARGET)
    foreach(simd avx2 sse4 scalar)
      add_test(NAME ${name}.${simd} COMMAND ${name}_tests)
      set_tests_properties(${name}.${simd} PROPERTIES ENVIRONMENT CAROM_SIMD=${simd}
                                                      LABELS too_slow_to_sanitize)
    endforeach()
  endif()
endfunction()

# `tests` names a module or a class in `folder`, which finds the command and the package in its environment.
function(carom_add_python_test name tests folder)
  add_test(NAME ${name} COMMAND ${CAROM_PYTHON} -B -m unittest -v ${tests} WORKING_DIRECTORY ${folder})
  set_tests_properties(
    ${name} PROPERTIES ENVIRONMENT "CAROM=$<TARGET_FILE:carom_command>;PYTHONPATH=${PROJECT_BINARY_DIR}/python"
                       SKIP_REGULAR_EXPRESSION "OK \\(skipped" LABELS too_slow_to_sanitize)
endfunction()

function(carom_add_mpi_test name ranks program)
  # Open MPI's settings for running as root, and with more ranks than cores.
  set(open_mpi OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
               OMPI_MCA_mpi_yield_when_idle=1)
  add_test(NAME ${name} COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:${program}>)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${open_mpi}" PROCESSORS 2 LABELS too_slow_to_sanitize)
endfunction()

# The program that tests/tools builds with other compilers and flags.
add_executable(golden_digests package/digests.cpp)
carom_compile_options(golden_digests)
target_link_libraries(golden_digests PRIVATE carom::carom)
file(READ package/golden.txt golden)
add_test(NAME golden COMMAND golden_digests)
set_tests_properties(golden PROPERTIES PASS_REGULAR_EXPRESSION "^${golden}$")

add_subdirectory(bodies)
add_subdirectory(contacts)
add_subdirectory(dynamics)
add_subdirectory(equipment)
add_subdirectory(generate)
add_subdirectory(geometry)
add_subdirectory(guest)
add_subdirectory(octree)
add_subdirectory(parallel)
add_subdirectory(race)
if(CAROM_BUILD_IO)
  add_subdirectory(io)
  add_subdirectory(fuzz)
endif()
if(TARGET carom_command)
  add_subdirectory(command)
  add_subdirectory(compatibility)
  add_subdirectory(tools)
endif()
if(TARGET carom_mpi)
  add_subdirectory(mpi)
endif()
add_subdirectory(search)
add_subdirectory(neighbors)
add_subdirectory(stress)
add_subdirectory(large)
