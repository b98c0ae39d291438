target_sources(carom PRIVATE ball_view.cpp box_view.cpp limits.cpp pair.cpp portable_math.cpp problem.cpp)
