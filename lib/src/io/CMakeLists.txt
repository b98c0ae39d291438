find_package(fmt 9 REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)
find_package(ZLIB REQUIRED)

add_library(
  carom_io
  ball_collector.cpp
  box_collector.cpp
  fields.cpp
  input_file.cpp
  lammps_data.cpp
  npy_header.cpp
  npy_reader.cpp
  output_file.cpp
  periodic.cpp
  quantity.cpp
  read.cpp
  scene.cpp
  scene_equipment.cpp
  scene_law.cpp
  scene_table.cpp
  stl.cpp
  table_header.cpp
  table_layout.cpp
  table_reader.cpp
  write.cpp)
add_library(carom::io ALIAS carom_io)
carom_compile_options(carom_io)
# One unit, so that fmt and <filesystem> are parsed once and the readers' inner loops are inlined.
set_target_properties(carom_io PROPERTIES EXPORT_NAME io UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(carom_io PRIVATE ..)
target_link_libraries(carom_io PUBLIC carom::carom PRIVATE fmt::fmt tomlplusplus::tomlplusplus ZLIB::ZLIB)
set_source_files_properties(scene_table.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
