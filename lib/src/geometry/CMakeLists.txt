target_sources(carom PRIVATE ball_view.cpp box_view.cpp limits.cpp pair.cpp portable_math.cpp problem.cpp)
target_sources(carom PRIVATE ball_view.cpp limits.cpp pair.cpp portable_math.cpp)
target_sources(carom PRIVATE bounding.cpp flight.cpp ray.cpp shape_limits.cpp shapes.cpp)
