find_package(OpenMP REQUIRED)

carom_add_tests(guest SOURCES c_test.cpp memory_test.cpp spelling_test.cpp threads_test.cpp
                LIBRARIES OpenMP::OpenMP_CXX)

# With a main() that leaves oneTBB alone.
add_executable(pinned_host pinned_host.cpp)
carom_compile_options(pinned_host)
target_link_libraries(pinned_host PRIVATE carom::carom GTest::gtest_main OpenMP::OpenMP_CXX)
add_test(NAME pinned_host COMMAND pinned_host)
set_tests_properties(pinned_host PROPERTIES ENVIRONMENT "OMP_PROC_BIND=true;OMP_PLACES=threads"
                                            SKIP_REGULAR_EXPRESSION "SKIPPED")
