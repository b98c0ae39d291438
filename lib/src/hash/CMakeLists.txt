target_sources(carom_objects PRIVATE ball_source.cpp binner.cpp bins.cpp box_source.cpp cell_layout.cpp crowd.cpp grid.cpp
                             periodic_source.cpp place.cpp row_reader.cpp scan.cpp settle.cpp
                             spatial_hash.cpp tile.cpp tile_planner.cpp tile_table.cpp)
