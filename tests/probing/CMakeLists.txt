carom_add_tests(probing SOURCES field_test.cpp flow_test.cpp probe_test.cpp sums_test.cpp)
