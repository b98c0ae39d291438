target_sources(carom_objects PRIVATE inertia.cpp)
