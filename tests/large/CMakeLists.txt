carom_add_tests(large SOURCES crowd_test.cpp memory_test.cpp pile_test.cpp speed_test.cpp)
# These take minutes under the sanitizers, and run no code that smaller tests do not.
set_tests_properties(large PROPERTIES LABELS not_sanitized)
