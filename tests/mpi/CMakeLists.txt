add_executable(mpi_tests main.cpp detector_test.cpp world_test.cpp)
carom_compile_options(mpi_tests)
set_target_properties(mpi_tests PROPERTIES UNITY_BUILD ON)
target_compile_options(mpi_tests PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_definitions(mpi_tests PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_include_directories(mpi_tests PRIVATE ..)
target_link_libraries(mpi_tests PRIVATE carom_mpi_internal GTest::gtest)

# Open MPI's settings for running as root, and with more ranks than cores.
set(open_mpi OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
             OMPI_MCA_mpi_yield_when_idle=1)
foreach(ranks 1 2 3 5)
  add_test(NAME mpi.${ranks} COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:mpi_tests>)
  set_tests_properties(mpi.${ranks} PROPERTIES ENVIRONMENT "${open_mpi}" PROCESSORS 2 LABELS too_slow_to_sanitize)
endforeach()
