carom_add_tests(contacts SOURCES contacts_test.cpp eigen_test.cpp)
