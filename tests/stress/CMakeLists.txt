carom_add_tests(stress SOURCES octree_test.cpp search_test.cpp world_test.cpp)

# Too long for every change, so only `make stress` builds and runs it.
add_executable(long_run_tests EXCLUDE_FROM_ALL long_run_test.cpp)
carom_compile_options(long_run_tests)
target_link_libraries(long_run_tests PRIVATE carom_test_main)

if(CAROM_BUILD_IO)
  carom_add_tests(mixed SOURCES mixed_test.cpp LIBRARIES carom_io_internal)
  # Each seed compares another pair of instruction sets.
  foreach(seed 4 5 6)
    add_test(NAME mixed.${seed} COMMAND ${CAROM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/run.py $<TARGET_FILE:mixed_tests>
                                        --seed ${seed} --minutes 0)
    set_tests_properties(mixed.${seed} PROPERTIES LABELS not_sanitized)
  endforeach()
endif()
