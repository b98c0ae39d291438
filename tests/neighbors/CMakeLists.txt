carom_add_tests(neighbors SOURCES neighbor_list_test.cpp)
