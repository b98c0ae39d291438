find_package(TBB 2021 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(hwy 1.0 REQUIRED)

add_library(carom)
add_library(carom::carom ALIAS carom)
carom_compile_options(carom)
target_include_directories(carom PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE src)
target_link_libraries(carom PUBLIC Eigen3::Eigen PRIVATE TBB::tbb hwy::hwy)

add_subdirectory(src/parallel)
add_subdirectory(src/geometry)
add_subdirectory(src/generate)
add_subdirectory(src/search)
add_subdirectory(src/dynamics)

if(CAROM_BUILD_IO)
  add_subdirectory(src/io)
endif()
