target_sources(carom PRIVATE buffer.cpp simd_target.cpp team.cpp)
