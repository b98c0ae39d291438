target_sources(carom_objects PRIVATE ball_view.cpp bounding.cpp box_view.cpp flight.cpp frame.cpp periodic_cell.cpp limits.cpp
                             polygon.cpp problem_limits.cpp ray.cpp shape_limits.cpp shapes.cpp share_in_box.cpp)
