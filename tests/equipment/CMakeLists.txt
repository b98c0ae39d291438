carom_add_tests(equipment SOURCES fill_test.cpp finder_test.cpp flow_test.cpp mesh_test.cpp wall_test.cpp)
