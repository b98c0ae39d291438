set(CAROM_THREADS_SOURCE threads.cpp CACHE STRING "What implements parallel/threads.hpp; the race preset changes it")
mark_as_advanced(CAROM_THREADS_SOURCE)
target_sources(carom_objects PRIVATE buffer.cpp crew.cpp key_sort.cpp meter.cpp openmp_places.cpp projection.cpp
                                     slabs.cpp stage.cpp team.cpp timeline.cpp tracer.cpp ${CAROM_THREADS_SOURCE})
