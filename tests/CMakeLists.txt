find_package(GTest REQUIRED)
find_package(TBB REQUIRED)

add_library(carom_test_main OBJECT main.cpp)
carom_compile_options(carom_test_main)
target_include_directories(carom_test_main PUBLIC . ${PROJECT_SOURCE_DIR}/lib/src)
target_link_libraries(carom_test_main PUBLIC carom::carom GTest::gtest TBB::tbb)

# One test program for a folder. Its files compile as one unit, so that GoogleTest is parsed once.
# With EVERY_SIMD_TARGET it runs once more under each lower instruction set.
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
      set_tests_properties(${name}.${simd} PROPERTIES ENVIRONMENT CAROM_SIMD=${simd})
    endforeach()
  endif()
endfunction()

add_subdirectory(generate)
add_subdirectory(parallel)
