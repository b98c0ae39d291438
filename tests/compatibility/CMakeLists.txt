# Programs that are written from the manual, and see only what users see. A change to a line of one needs its
# upgrade step in CHANGELOG.md.
enable_language(C)
set(programs ${CMAKE_CURRENT_SOURCE_DIR}/programs)

function(carom_add_user_program name library)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON LINKER_LANGUAGE CXX)
  target_compile_options(${name} PRIVATE -O0 -Wall $<$<BOOL:${CAROM_WARNINGS_AS_ERRORS}>:-Werror>)
  target_link_libraries(${name} PRIVATE ${library})
endfunction()

carom_add_user_program(user_cpp carom::io programs/files.cpp programs/main.cpp programs/searches.cpp programs/shapes.cpp
                       programs/experiments.cpp programs/laws.cpp programs/measurements.cpp programs/worlds.cpp)
add_test(NAME compatibility.cpp COMMAND user_cpp ${programs}/files ${CMAKE_CURRENT_BINARY_DIR})

carom_add_user_program(user_c carom::carom programs/program.c)
add_test(NAME compatibility.c COMMAND user_c)

if(TARGET carom_mpi)
  carom_add_user_program(user_ranks carom::mpi programs/ranks.cpp)
  target_compile_definitions(user_ranks PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  carom_add_mpi_test(compatibility.mpi 2 user_ranks)
endif()

carom_add_python_test(compatibility.command test_command ${programs})
if(CAROM_BUILD_PYTHON)
  carom_add_python_test(compatibility.python test_package ${programs})
  carom_add_python_test(compatibility.coverage test_coverage ${CMAKE_CURRENT_SOURCE_DIR})
endif()
