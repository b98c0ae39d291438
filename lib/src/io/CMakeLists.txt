find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(tinyobjloader REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)
find_package(ZLIB REQUIRED)
# CMake's own search for HDF5 needs the C language, which a host may not have enabled.
pkg_search_module(CAROM_HDF5 REQUIRED IMPORTED_TARGET GLOBAL hdf5-serial>=1.10.7 hdf5>=1.10.7)
find_library(CAROM_HDF5_CXX hdf5_cpp HINTS ${CAROM_HDF5_LIBRARY_DIRS} REQUIRED)
target_link_libraries(PkgConfig::CAROM_HDF5 INTERFACE ${CAROM_HDF5_CXX})

set(CAROM_HDF5_SOURCE checkpoint/hdf5_file.cpp CACHE STRING "What implements hdf5_file.hpp; the fuzz preset changes it")
mark_as_advanced(CAROM_HDF5_SOURCE)

carom_add_library(carom_io io USES carom NEEDS fmt::fmt PkgConfig::CAROM_HDF5 tinyobjloader::tinyobjloader
                  tomlplusplus::tomlplusplus ZLIB::ZLIB)
target_link_libraries(carom_io_objects PRIVATE nlohmann_json::nlohmann_json)
target_sources(
  carom_io_objects
  PRIVATE
  stream/draft.cpp
  stream/input_file.cpp
  stream/numbers.cpp
  stream/output_file.cpp
  stream/text.cpp
  table/ball_collector.cpp
  table/box_collector.cpp
  table/columns.cpp
  table/decimal_mark.cpp
  table/plain_rows.cpp
  table/quantity.cpp
  table/reading.cpp
  table/table_header.cpp
  table/table_layout.cpp
  table/table_reader.cpp
  table/units.cpp
  checkpoint/checkpoint_reader.cpp
  checkpoint/checkpoint_writer.cpp
  ${CAROM_HDF5_SOURCE}
  checkpoint/migration.cpp
  checkpoint/settings.cpp
  formats/ball_columns.cpp
  formats/cell.cpp
  formats/checkpoint_balls.cpp
  formats/frame_title.cpp
  formats/lammps_data.cpp
  formats/lammps_dump.cpp
  formats/lammps_writers.cpp
  formats/meshes.cpp
  formats/npy_header.cpp
  formats/npy_reader.cpp
  formats/obj.cpp
  formats/read.cpp
  formats/stl.cpp
  formats/trajectory.cpp
  formats/vtk.cpp
  formats/vtk_arrays.cpp
  formats/vtk_series.cpp
  formats/vtk_writer.cpp
  formats/write.cpp
  formats/xyz.cpp
  formats/xyz_writer.cpp
  results/empty_measurements.cpp
  results/field_writer.cpp
  results/load_frame.cpp
  results/load_writers.cpp
  results/log_columns.cpp
  results/wall_facets.cpp
  scene/continuation.cpp
  scene/key_hints.cpp
  scene/overrides.cpp
  scene/read_scene.cpp
  scene/read_stages.cpp
  scene/resume.cpp
  scene/resumed_stages.cpp
  scene/scene_parts.cpp
  scene/scene_table.cpp
  scene/schedule.cpp
  scene/likely_slips.cpp
  scene/toml_document.cpp
  scene/world_maker.cpp)

# One unit, so that library headers are parsed once and the readers' inner loops are inlined.
set_target_properties(carom_io_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
carom_compile_unoptimized(checkpoint/settings.cpp formats/vtk_series.cpp scene/overrides.cpp
                          scene/scene_table.cpp scene/toml_document.cpp)
