# Makes three targets for one library, whose sources go to the first:
#
#   <name>_objects   compiles them, once
#   <name>           the library that users link, static or shared, which exports only the public interface
#   <name>_internal  the same with everything in it, for this project's own programs
#
# USES names the project's libraries below it, and NEEDS the other libraries that it links.
function(carom_add_library name component)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "USES;NEEDS;PUBLIC_NEEDS")
  list(TRANSFORM arg_USES APPEND _internal OUTPUT_VARIABLE internals)
  set(headers ${PROJECT_SOURCE_DIR}/lib/include)

  add_library(${name}_objects OBJECT)
  carom_compile_options(${name}_objects)
  # Line tables, for profiles.
  target_compile_options(${name}_objects PRIVATE $<$<CONFIG:Release>:-g1>)
  set_target_properties(${name}_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${name}_objects PRIVATE ${headers} ${PROJECT_SOURCE_DIR}/lib/src)
  target_link_libraries(${name}_objects PRIVATE ${arg_NEEDS} ${arg_PUBLIC_NEEDS})

  add_library(${name} $<TARGET_OBJECTS:${name}_objects>)
  add_library(carom::${component} ALIAS ${name})
  set_target_properties(${name} PROPERTIES EXPORT_NAME ${component} VERSION ${PROJECT_VERSION}
                                           SOVERSION 0 INSTALL_RPATH $ORIGIN)
  # A host in C or Fortran may have no C++ compiler to ask for features, and its linker leaves out C++'s runtime.
  target_compile_features(${name} INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)
  if(NOT BUILD_SHARED_LIBS)
    set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
    list(FILTER runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
    target_link_libraries(${name} INTERFACE "$<$<NOT:$<LINK_LANGUAGE:CXX>>:${runtime}>")
  endif()
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${headers}>)
  target_link_libraries(${name} PUBLIC ${arg_USES} ${arg_PUBLIC_NEEDS} PRIVATE ${arg_NEEDS})

  add_library(${name}_internal INTERFACE)
  target_include_directories(${name}_internal INTERFACE ${headers} ${PROJECT_SOURCE_DIR}/lib/src)
  if(NOT BUILD_SHARED_LIBS)
    target_link_libraries(${name}_internal INTERFACE ${name})
    return()
  endif()
  target_compile_definitions(${name}_objects PRIVATE CAROM_BUILDING_SHARED)
  add_library(${name}_archive STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:${name}_objects>)
  target_link_libraries(${name}_archive PUBLIC ${internals} ${arg_NEEDS} ${arg_PUBLIC_NEEDS})
  target_link_libraries(${name}_internal INTERFACE ${name}_archive)
  # A shared library takes its own hidden copy of the internals below it.
  target_link_libraries(${name} PRIVATE $<BUILD_INTERFACE:${internals}>)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/exports.map.in ${PROJECT_BINARY_DIR}/exports.map @ONLY)
  target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined
                                      LINKER:--version-script=${PROJECT_BINARY_DIR}/exports.map)
endfunction()
