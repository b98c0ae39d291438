target_sources(carom_objects PRIVATE contacts.cpp detector.cpp neighbor_list.cpp pair_search.cpp spatial_order.cpp tree_search.cpp)
