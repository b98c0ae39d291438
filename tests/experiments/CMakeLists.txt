carom_add_tests(experiments SOURCES free_wall_test.cpp scripted_wall_test.cpp stage_test.cpp)
