carom_add_tests(bvh EVERY_SIMD_TARGET SOURCES answers_test.cpp cost_test.cpp triangle_test.cpp upkeep_test.cpp)
