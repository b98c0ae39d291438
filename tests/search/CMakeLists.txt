carom_add_tests(search EVERY_SIMD_TARGET SOURCES boxes_test.cpp detector_test.cpp filters_test.cpp hard_cases_test.cpp hash_property_test.cpp impacts_test.cpp periodic_test.cpp)
