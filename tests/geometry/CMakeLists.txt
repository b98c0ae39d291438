carom_add_tests(geometry SOURCES ray_test.cpp shapes_test.cpp)
