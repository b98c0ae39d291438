carom_add_tests(mechanics SOURCES bond_test.cpp cohesion_test.cpp conservation_test.cpp fluid_test.cpp friction_test.cpp
                                  invariance_test.cpp reference_test.cpp single_contact_test.cpp)
