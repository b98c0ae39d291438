# The command beside other programs, which Debian packages for its own Python.
foreach(name other_programs page public_files restarts)
  add_test(NAME tools.${name} COMMAND ${CAROM_PYTHON} -B -m unittest -v test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(tools.${name} PROPERTIES ENVIRONMENT CAROM=$<TARGET_FILE:carom_command>
                                                SKIP_REGULAR_EXPRESSION "OK \\(skipped" LABELS too_slow_to_sanitize)
endforeach()
