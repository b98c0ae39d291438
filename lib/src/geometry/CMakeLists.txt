target_sources(carom_objects PRIVATE ball_view.cpp bounding.cpp box_view.cpp facet.cpp frame.cpp lattice.cpp limits.cpp periodic_cell.cpp
                                     polygon.cpp problem_limits.cpp shape_limits.cpp shapes.cpp share_in_box.cpp)
