carom_add_tests(bodies SOURCES bodies_test.cpp hits_test.cpp pairs_test.cpp)
