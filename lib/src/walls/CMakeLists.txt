target_sources(
  carom_objects
  PRIVATE bounds_tree.cpp
          box_walls.cpp
          frustum.cpp
          moved_wall.cpp
          moving_wall.cpp
          seams.cpp
          wall_finder.cpp
          wall_parts.cpp
          wall_triangles.cpp)
