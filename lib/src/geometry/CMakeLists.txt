target_sources(carom_objects PRIVATE ball_view.cpp bounding.cpp box_view.cpp flight.cpp frame.cpp lattice.cpp limits.cpp
                             polygon.cpp portable_math.cpp problem_limits.cpp ray.cpp shape_limits.cpp shapes.cpp share_in_box.cpp)
