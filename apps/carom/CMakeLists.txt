find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PNG 1.6 REQUIRED)
find_package(TBB 2021 REQUIRED)

file(READ view/page.html page_markup)
file(READ view/drawing.js page_drawing)
file(READ view/controls.js page_controls)
configure_file(view/page_parts.hpp.in page_parts.hpp @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS view/page.html view/drawing.js view/controls.js)

add_library(
  carom_subcommands STATIC
  command_line.cpp
  compare.cpp
  contacts.cpp
  cut_rule.cpp
  demo.cpp
  file_plan.cpp
  generate.cpp
  job.cpp
  program.cpp
  progress_bar.cpp
  recorder.cpp
  report.cpp
  run.cpp
  run_log.cpp
  scale.cpp
  speedup_plot.cpp
  stop_request.cpp
  threads.cpp
  timed_search.cpp
  view.cpp
  view/canvas.cpp
  view/lettering.cpp
  view/page.cpp
  view/page_reader.cpp
  view/picture.cpp
  view/reel.cpp
  view/shot.cpp
  view/viewer.cpp
  warner.cpp
  workload.cpp)
carom_compile_options(carom_subcommands)
set_target_properties(carom_subcommands PROPERTIES  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(carom_subcommands PRIVATE CAROM_VERSION="${PROJECT_VERSION}")
target_include_directories(carom_subcommands PUBLIC .)
target_include_directories(carom_subcommands SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(carom_subcommands PUBLIC carom_io_internal PRIVATE CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json
                                            PNG::PNG resolv TBB::tbb)
carom_compile_unoptimized(command_line.cpp report.cpp view/page.cpp)

add_executable(carom_command main.cpp)
carom_compile_options(carom_command)
set_target_properties(carom_command PROPERTIES OUTPUT_NAME carom)
target_link_libraries(carom_command PRIVATE carom_subcommands)
