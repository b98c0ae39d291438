target_sources(carom PRIVATE contacts.cpp detector.cpp)
