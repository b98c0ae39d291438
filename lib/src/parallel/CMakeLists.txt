target_sources(carom PRIVATE buffer.cpp key_sort.cpp simd_target.cpp slabs.cpp team.cpp timeline.cpp)
