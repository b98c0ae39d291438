find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 REQUIRED CONFIG)

# Leaves a package that can be imported from <build>/python.
set(package ${PROJECT_BINARY_DIR}/python/carom)
pybind11_add_module(carom_python NO_EXTRAS module.cpp bind_bodies.cpp bind_files.cpp bind_lists.cpp bind_trees.cpp
                    bind_measurements.cpp bind_search.cpp bind_shapes.cpp bind_state.cpp bind_world.cpp options.cpp)
carom_compile_options(carom_python)
set_target_properties(carom_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} UNITY_BUILD ON)
target_link_libraries(carom_python PRIVATE carom_io_internal)
target_link_options(carom_python PRIVATE LINKER:--exclude-libs,ALL)
# The bindings only pass arrays along, and take twice as long to optimize fully.
target_compile_options(carom_python PRIVATE $<$<CONFIG:Release>:-O1>)

file(GLOB files CONFIGURE_DEPENDS carom/*.py carom/*.pyi carom/py.typed)
foreach(file IN LISTS files)
  cmake_path(GET file FILENAME name)
  configure_file(${file} ${package}/${name} COPYONLY)
endforeach()
