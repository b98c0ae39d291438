# A host project. CAROM_WAY says how it gets carom: with the lines that docs/guide/embedding.md gives.
cmake_minimum_required(VERSION 3.25)
project(host CXX)

foreach(setting CMAKE_BUILD_TYPE CMAKE_CXX_FLAGS CMAKE_CXX_STANDARD CMAKE_RUNTIME_OUTPUT_DIRECTORY BUILD_SHARED_LIBS)
  set(before_${setting} "${${setting}}")
endforeach()

add_executable(app ${PROGRAM})
include(${CAROM_WAY})

foreach(setting CMAKE_BUILD_TYPE CMAKE_CXX_FLAGS CMAKE_CXX_STANDARD CMAKE_RUNTIME_OUTPUT_DIRECTORY BUILD_SHARED_LIBS)
  if(NOT "${${setting}}" STREQUAL "${before_${setting}}")
    message(FATAL_ERROR "carom changed ${setting}")
  endif()
endforeach()

add_executable(digests digests.cpp)
target_link_libraries(digests PRIVATE carom::carom)
