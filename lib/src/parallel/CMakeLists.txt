set(CAROM_THREADS_SOURCE threads.cpp CACHE STRING "What implements parallel/threads.hpp; the race preset changes it")
mark_as_advanced(CAROM_THREADS_SOURCE)
target_sources(carom_objects PRIVATE buffer.cpp key_sort.cpp projection.cpp slabs.cpp team.cpp
                                     timeline.cpp ${CAROM_THREADS_SOURCE})
