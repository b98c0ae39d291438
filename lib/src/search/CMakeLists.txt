target_sources(carom PRIVATE detector.cpp)
