carom_add_tests(parallel SOURCES team_test.cpp timeline_test.cpp)
