carom_add_tests(octree SOURCES cubes_test.cpp upkeep_test.cpp)
carom_add_tests(octree_queries SOURCES queries_test.cpp query_cost_test.cpp)
