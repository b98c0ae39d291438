# The command and the packages beside other programs, which Debian packages for its own Python.
function(carom_add_tool_test name tests)
  add_test(NAME tools.${name} COMMAND ${CAROM_PYTHON} -B -m unittest -v ${tests}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(
    tools.${name} PROPERTIES ENVIRONMENT "CAROM=$<TARGET_FILE:carom_command>;PYTHONPATH=${PROJECT_BINARY_DIR}/python"
                             SKIP_REGULAR_EXPRESSION "OK \\(skipped" LABELS too_slow_to_sanitize)
endfunction()

foreach(name other_programs page public_files restarts)
  carom_add_tool_test(${name} test_${name})
endforeach()
carom_add_tool_test(from_source test_package.FromSource)
set_tests_properties(tools.from_source PROPERTIES PROCESSORS 2)
if(TARGET carom_mpi_command)
  carom_add_tool_test(ranks test_ranks)
  set_tests_properties(tools.ranks PROPERTIES PROCESSORS 2)
endif()
if(CAROM_BUILD_PYTHON)
  carom_add_tool_test(python test_python)
  carom_add_tool_test(installed test_package.Installed)
endif()
