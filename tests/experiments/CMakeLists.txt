carom_add_tests(experiments SOURCES cell_test.cpp clump_test.cpp flat_test.cpp free_wall_test.cpp scripted_wall_test.cpp stage_test.cpp)
