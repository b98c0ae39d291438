# Builds everything under clang's address and undefined-behavior sanitizers.
set(sanitizers -fsanitize=address,undefined,float-cast-overflow)
# The address sanitizer catches what the two that are left out would.
add_compile_options(${sanitizers} -fno-sanitize=null,object-size -fno-sanitize-recover=all -fno-omit-frame-pointer
                    -fsanitize-address-use-after-return=never)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
# Kernels have one source for all instruction sets, so AVX2 stands for the vector ones.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_compile_definitions(HWY_BROKEN_TARGETS=HWY_SSE4+HWY_AVX3+HWY_AVX3_DL)
endif()

# Instrumented code is slow to optimize, so only what runs for long is. The contact kernel would take minutes with a
# check on each of its pointers.
function(carom_tune_sanitized_build)
  target_compile_options(carom_objects PRIVATE -O1)
  # These spend their time on brute force and plain steppers, whose arithmetic is not what is in question.
  foreach(name bodies dynamics equipment mechanics neighbors octree octree_queries search stress)
    if(TARGET ${name}_tests)
      target_compile_options(${name}_tests PRIVATE -O1 -fno-sanitize=undefined,float-cast-overflow)
    endif()
  endforeach()
  set_source_files_properties(lib/src/laws/granular.cpp lib/src/dynamics/step/contacts/batch_loader.cpp TARGET_DIRECTORY carom_objects
                              PROPERTIES COMPILE_OPTIONS -fno-sanitize=alignment,pointer-overflow)
endfunction()
cmake_language(DEFER CALL carom_tune_sanitized_build)

# The runtime is shared, so that Python can load it before the module, and pass it on to the command.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
                OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
cmake_path(GET runtime PARENT_PATH runtime_folder)
add_link_options(${sanitizers} -shared-libsan LINKER:-rpath,${runtime_folder})

# Python and Open MPI never free some of their memory.
set(CAROM_HOST_ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
set(CAROM_PYTHON_ENVIRONMENT ${CAROM_HOST_ENVIRONMENT} "LD_PRELOAD=${runtime}:libstdc++.so.6")
