carom_add_tests(search EVERY_SIMD_TARGET SOURCES detector_test.cpp hard_cases_test.cpp hash_property_test.cpp)
carom_add_tests(crowd SOURCES crowd_test.cpp)
