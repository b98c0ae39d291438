# Compiles the files that a target has in one folder as one unit. Most of the time of the sanitizer build and
# of clang-tidy goes on library headers, which are then read once for each folder.

function(carom_unite_target target)
  get_target_property(sources ${target} SOURCES)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(type ${target} TYPE)
  if(NOT type MATCHES "INTERFACE_LIBRARY|UTILITY")
    # g++ takes a file that a unit includes for a header.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  endif()
  get_target_property(base ${target} SOURCE_DIR)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${base})
    # A Highway kernel includes itself once for each instruction set, so it must stay alone.
    file(STRINGS ${source} includes_itself REGEX "hwy/foreach_target\\.h")
    if(NOT includes_itself)
      cmake_path(GET source PARENT_PATH folder)
      # The rooms of a layer are one unit.
      string(REGEX REPLACE "(/lib/src/[^/]+)/[^/]+$" "\\1" folder ${folder})
      string(REGEX REPLACE "(/apps/carom|/benchmarks)/[^/]+$" "\\1" folder ${folder})
      string(REGEX REPLACE "/step/[^/]+$" "/step" folder ${folder})
      cmake_path(GET folder FILENAME group)
      set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

function(carom_unite_directory directory)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    carom_unite_target(${target})
  endforeach()
  get_directory_property(children DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    carom_unite_directory(${child})
  endforeach()
endfunction()

cmake_language(DEFER CALL carom_unite_directory ${PROJECT_SOURCE_DIR})
