target_sources(carom_objects PRIVATE contacts.cpp detector.cpp impacts.cpp pair_search.cpp spatial_order.cpp
                                     swept_search.cpp tree_search.cpp)
