target_sources(carom PRIVATE buffer.cpp simd_target.cpp slabs.cpp team.cpp)
