target_sources(carom_objects PRIVATE builder.cpp bvh.cpp fit.cpp images.cpp queries.cpp walk.cpp)
