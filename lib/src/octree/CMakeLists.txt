target_sources(carom_objects PRIVATE ball_tree.cpp cube.cpp octree.cpp pair_tester.cpp pair_walk.cpp queries.cpp reports.cpp tree.cpp)
