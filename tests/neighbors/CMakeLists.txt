carom_add_tests(neighbors EVERY_SIMD_TARGET SOURCES images_test.cpp neighbor_list_test.cpp rows_test.cpp)
