target_sources(
  carom_objects
  PRIVATE bounds_tree.cpp
          box_walls.cpp
          frustum.cpp
          mesh_index.cpp
          moving_wall.cpp
          seams.cpp
          wall_finder.cpp
          wall_parts.cpp
          servo_area.cpp
          wall_changes.cpp
          wall_response.cpp
          wall_script.cpp
          wall_triangles.cpp)
