carom_add_tests(stress SOURCES octree_test.cpp search_test.cpp world_test.cpp)

# Too long for every change, so only `make stress` builds and runs it.
add_executable(long_run_tests EXCLUDE_FROM_ALL long_run_test.cpp)
carom_compile_options(long_run_tests)
target_link_libraries(long_run_tests PRIVATE carom_test_main)

if(CAROM_BUILD_IO)
  carom_add_tests(mixed SOURCES mixed_test.cpp LIBRARIES carom_io_internal EVERY_SIMD_TARGET)
endif()
