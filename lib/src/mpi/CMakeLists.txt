carom_add_library(carom_mpi mpi USES carom_io carom PUBLIC_NEEDS MPI::MPI_CXX)
target_sources(carom_mpi_objects PRIVATE ball_message.cpp detector.cpp halo.cpp partition.cpp ranks.cpp shared_search.cpp
                                         shared_world.cpp world.cpp world_decomposition.cpp)
# Only MPI's C interface is used.
target_compile_definitions(carom_mpi_objects PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
