find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)
find_package(ZLIB REQUIRED)
# CMake's own search for HDF5 needs the C language, which a host may not have enabled.
pkg_search_module(CAROM_HDF5 REQUIRED IMPORTED_TARGET hdf5-serial>=1.10.7 hdf5>=1.10.7)

add_library(
  carom_io
  ball_collector.cpp
  ball_columns.cpp
  box_collector.cpp
  cell.cpp
  checkpoint.cpp
  fields.cpp
  frame_writers.cpp
  hdf5_file.cpp
  input_file.cpp
  lammps_data.cpp
  lammps_dump.cpp
  npy_header.cpp
  npy_reader.cpp
  output_file.cpp
  periodic.cpp
  plain_rows.cpp
  quantity.cpp
  read.cpp
  scene.cpp
  scene_equipment.cpp
  scene_law.cpp
  scene_table.cpp
  settings.cpp
  stl.cpp
  table_header.cpp
  table_layout.cpp
  table_reader.cpp
  trajectory.cpp
  vtk.cpp
  vtk_arrays.cpp
  write.cpp
  xyz.cpp)
add_library(carom::io ALIAS carom_io)
carom_compile_options(carom_io)
target_include_directories(carom_io PRIVATE ..)
target_link_libraries(carom_io PUBLIC carom::carom PRIVATE fmt::fmt nlohmann_json::nlohmann_json PkgConfig::CAROM_HDF5
                                                           tomlplusplus::tomlplusplus ZLIB::ZLIB)

# One unit, so that library headers are parsed once and the readers' inner loops are inlined.
set_target_properties(carom_io PROPERTIES EXPORT_NAME io UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
carom_compile_unoptimized(scene_table.cpp settings.cpp trajectory.cpp)
