target_sources(carom PRIVATE ball_tree.cpp cube.cpp octree.cpp tree.cpp batch_queries.cpp queries.cpp)
