target_sources(carom PRIVATE contacts.cpp detector.cpp pair_finder.cpp)
