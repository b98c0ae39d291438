find_package(ZLIB REQUIRED)

carom_add_tests(io SOURCES box_table_test.cpp checkpoint_test.cpp columns_test.cpp formats_test.cpp lammps_test.cpp
                           npy_test.cpp obj_test.cpp scene_test.cpp
                           stl_test.cpp table_test.cpp write_test.cpp
                LIBRARIES carom_io_internal ZLIB::ZLIB)
target_compile_definitions(io_tests PRIVATE CAROM_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
