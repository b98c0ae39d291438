carom_add_tests(parallel SOURCES buffer_test.cpp crew_test.cpp key_sort_test.cpp team_test.cpp timeline_test.cpp)
