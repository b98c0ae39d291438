target_sources(carom_objects PRIVATE box_walls.cpp facet.cpp feet.cpp frustum.cpp grain_supply.cpp moved_wall.cpp moving_wall.cpp placer.cpp
                             region_shape.cpp size_distribution.cpp wall_finder.cpp wall_parts.cpp wall_triangles.cpp)
