find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(TBB 2021 REQUIRED)

add_executable(carom_command command_line.cpp compare.cpp contacts.cpp demo.cpp generate.cpp main.cpp progress_bar.cpp
                             report.cpp run.cpp run_log.cpp scale.cpp speedup_plot.cpp threads.cpp timed_search.cpp workload.cpp)
carom_compile_options(carom_command)
set_target_properties(carom_command PROPERTIES OUTPUT_NAME carom)
target_compile_definitions(carom_command PRIVATE CAROM_VERSION="${PROJECT_VERSION}")
target_link_libraries(carom_command PRIVATE carom::io CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json
                                            TBB::tbb)
# CLI11 and the JSON library run once, and take several times longer to optimize than to compile.
set_source_files_properties(command_line.cpp report.cpp PROPERTIES COMPILE_OPTIONS -O0)
