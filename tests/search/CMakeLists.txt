carom_add_tests(search EVERY_SIMD_TARGET SOURCES boxes_test.cpp detector_test.cpp filters_test.cpp hard_cases_test.cpp hash_property_test.cpp periodic_test.cpp)
# Each takes minutes under the sanitizers, and runs no code that the other search tests do not.
set_tests_properties(search.sse4 search.scalar PROPERTIES LABELS too_slow_to_sanitize)
