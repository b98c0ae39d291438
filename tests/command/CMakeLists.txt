find_package(nlohmann_json 3.11 REQUIRED)

carom_add_tests(command SOURCES compare_test.cpp contacts_test.cpp periodic_test.cpp physics_test.cpp run_test.cpp scale_test.cpp usage_test.cpp
                LIBRARIES carom_io_internal nlohmann_json::nlohmann_json)
add_dependencies(command_tests carom_command)
target_compile_definitions(command_tests PRIVATE CAROM_COMMAND="$<TARGET_FILE:carom_command>"
                                                 CAROM_REFERENCE_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
# These tests only wait for the command.
target_compile_options(command_tests PRIVATE -O0)
