target_sources(carom_objects PRIVATE bodies.cpp body.cpp body_set.cpp  oriented_boxes.cpp part_hits.cpp
                             part_pairs.cpp)
