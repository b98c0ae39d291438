carom_add_tests(generate SOURCES generate_test.cpp portable_math_test.cpp random_test.cpp)
