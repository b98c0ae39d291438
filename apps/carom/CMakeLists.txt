find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CAIRO REQUIRED IMPORTED_TARGET cairo>=1.14 cairo-pdf cairo-svg)
find_package(TBB 2021 REQUIRED)

# The page's script is these files in this order, each of which uses those before it.
set(page_scripts view/page/frames.js view/page/colors.js view/page/camera.js view/page/gestures.js
                 view/page/drawing.js view/page/controls.js)
file(READ view/page/page.html page_markup)
foreach(script IN LISTS page_scripts)
  file(READ ${script} text)
  string(APPEND page_script "${text}")
endforeach()
configure_file(view/page/page_parts.hpp.in page_parts.hpp @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS view/page/page.html ${page_scripts})

add_library(
  carom_subcommands STATIC
  command_line.cpp
  contacts.cpp
  drawing.cpp
  file_plan.cpp
  generate.cpp
  program.cpp
  progress_bar.cpp
  report.cpp
  run/cut_rule.cpp
  run/demo.cpp
  run/field_files.cpp
  run/job.cpp
  run/load_recorder.cpp
  run/recorder.cpp
  run/run.cpp
  run/run_log.cpp
  run/warner.cpp
  stop_request.cpp
  study/axis.cpp
  study/central_part.cpp
  study/chart.cpp
  study/compare.cpp
  study/copies.cpp
  study/machine.cpp
  study/scale.cpp
  study/scaling.cpp
  study/study_files.cpp
  study/workload.cpp
  threads.cpp
  timed_search.cpp
  trace_file.cpp
  view/ball_colors.cpp
  view/canvas.cpp
  view/page.cpp
  view/page_reader.cpp
  view/picture.cpp
  view/reel.cpp
  view/shot.cpp
  view/view.cpp
  view/viewer.cpp)
carom_compile_options(carom_subcommands)
set_target_properties(carom_subcommands PROPERTIES  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(carom_subcommands PRIVATE CAROM_VERSION="${PROJECT_VERSION}")
target_include_directories(carom_subcommands PUBLIC .)
target_include_directories(carom_subcommands SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(carom_subcommands PUBLIC carom_io_internal PRIVATE CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json
                                            PkgConfig::CAIRO resolv TBB::tbb)
carom_compile_unoptimized(command_line.cpp report.cpp view/page.cpp)

add_executable(carom_command main.cpp)
carom_compile_options(carom_command)
set_target_properties(carom_command PROPERTIES OUTPUT_NAME carom)
target_link_libraries(carom_command PRIVATE carom_subcommands)
