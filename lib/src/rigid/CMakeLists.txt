target_sources(carom_objects PRIVATE ball_union.cpp inertia.cpp tumbling.cpp)
