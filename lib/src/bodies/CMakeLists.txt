target_sources(carom PRIVATE bodies.cpp body.cpp body_set.cpp  oriented_boxes.cpp part_hits.cpp
                             part_pairs.cpp)
