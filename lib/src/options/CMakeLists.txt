target_sources(carom_objects PRIVATE ranges.cpp)
