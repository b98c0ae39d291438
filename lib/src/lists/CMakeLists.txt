target_sources(carom_objects PRIVATE entry_geometry.cpp neighbor_list.cpp partition.cpp partition_plan.cpp row_builder.cpp
                                     sieve.cpp sites.cpp snapshot.cpp)
