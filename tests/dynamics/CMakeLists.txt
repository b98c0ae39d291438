carom_add_tests(dynamics EVERY_SIMD_TARGET SOURCES exact_sum_test.cpp reflect_test.cpp reproducibility_test.cpp
                                                   world_test.cpp)
