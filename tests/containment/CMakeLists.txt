carom_add_tests(containment SOURCES division_test.cpp loads_test.cpp seams_test.cpp sides_test.cpp)
