# Each folder here holds programs that were written against one release. They see only what users see.
enable_language(C)
set(release ${CMAKE_CURRENT_SOURCE_DIR}/0.1)

function(carom_add_old_program name library)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON LINKER_LANGUAGE CXX)
  target_compile_options(${name} PRIVATE -O0 -Wall $<$<BOOL:${CAROM_WARNINGS_AS_ERRORS}>:-Werror>)
  target_link_libraries(${name} PRIVATE ${library})
endfunction()

carom_add_old_program(old_cpp carom::io 0.1/files.cpp 0.1/main.cpp 0.1/searches.cpp 0.1/shapes.cpp 0.1/worlds.cpp)
add_test(NAME compatibility.cpp COMMAND old_cpp ${release}/files ${CMAKE_CURRENT_BINARY_DIR})

carom_add_old_program(old_c carom::carom 0.1/program.c)
add_test(NAME compatibility.c COMMAND old_c)

if(TARGET carom_mpi)
  carom_add_old_program(old_ranks carom::mpi 0.1/ranks.cpp)
  target_compile_definitions(old_ranks PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  carom_add_mpi_test(compatibility.mpi 2 old_ranks)
endif()

carom_add_python_test(compatibility.command test_command ${release})
if(CAROM_BUILD_PYTHON)
  carom_add_python_test(compatibility.python test_package ${release})
  carom_add_python_test(compatibility.frozen test_frozen ${CMAKE_CURRENT_SOURCE_DIR})
endif()
