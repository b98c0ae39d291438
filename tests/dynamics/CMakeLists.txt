carom_add_tests(
  dynamics EVERY_SIMD_TARGET
  SOURCES changes_test.cpp coupling_test.cpp every_experiment_test.cpp every_law_test.cpp every_term_test.cpp exact_sum_test.cpp force_law_test.cpp
          granular_test.cpp host_test.cpp impulse_test.cpp measures_test.cpp reflect_test.cpp reproducibility_test.cpp world_test.cpp)
