target_sources(carom_objects PRIVATE buffer.cpp key_sort.cpp projection.cpp simd_target.cpp slabs.cpp team.cpp timeline.cpp)
