target_sources(carom PRIVATE contacts.cpp detector.cpp pair_search.cpp tree_search.cpp)
