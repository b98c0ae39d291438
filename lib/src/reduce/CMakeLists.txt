target_sources(carom_objects PRIVATE pair_collector.cpp pair_digest.cpp sort_part.cpp)
