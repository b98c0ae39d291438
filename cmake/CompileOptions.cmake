# Gives one of the project's own targets its warnings and its floating-point rules.
function(carom_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                                             COMPILE_WARNING_AS_ERROR ${CAROM_WARNINGS_AS_ERRORS})
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow)
  # Results are promised bit for bit, whatever flags a parent project sets. g++ 12's auto-vectorizer fuses
  # multiplies and adds even with contraction off, so vector code is written out with Highway instead.
  target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno
                                           -fno-tree-vectorize)
  # So that perf gives true stacks in the build that people really run.
  target_compile_options(${target} PRIVATE -fno-omit-frame-pointer -fno-optimize-sibling-calls)
endfunction()

# For files that run once and take several times longer to optimize than to compile.
function(carom_compile_unoptimized)
  if(NOT CMAKE_BUILD_TYPE STREQUAL Debug)
    set_source_files_properties(${ARGV} PROPERTIES COMPILE_OPTIONS -O0)
  endif()
endfunction()
