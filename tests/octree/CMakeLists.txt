carom_add_tests(octree_queries SOURCES queries_test.cpp query_cost_test.cpp)
