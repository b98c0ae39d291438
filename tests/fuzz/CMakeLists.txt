add_library(fuzz_mutator OBJECT EXCLUDE_FROM_ALL mutator.cpp)
carom_compile_options(fuzz_mutator)
target_link_libraries(fuzz_mutator PRIVATE carom_io_internal)

# The fuzz preset compiles this file into the library. The target is here so that the linter finds it.
add_library(tables_in_memory OBJECT EXCLUDE_FROM_ALL tables_in_memory.cpp)
carom_compile_options(tables_in_memory)
target_link_libraries(tables_in_memory PRIVATE carom_io_internal)

foreach(name checkpoints meshes outputs readers resumes scenes)
  add_executable(fuzz_${name} fuzz_${name}.cpp)
  carom_compile_options(fuzz_${name})
  target_link_libraries(fuzz_${name} PRIVATE carom_io_internal)
  target_compile_definitions(fuzz_${name} PRIVATE CAROM_SCENE_FILES="${CMAKE_CURRENT_SOURCE_DIR}/scene_files")
  if(CAROM_FUZZ)
    target_link_libraries(fuzz_${name} PRIVATE fuzz_mutator)
    # libFuzzer links libstdc++ first, where a shared sanitizer runtime must be.
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer -static-libsan)
  else()
    set_target_properties(fuzz_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endforeach()
target_link_libraries(fuzz_outputs PRIVATE carom_subcommands)
if(CAROM_FUZZ)
  # Its branches are no coverage.
  target_compile_options(fuzz_mutator PRIVATE -fno-sanitize=all)
endif()
