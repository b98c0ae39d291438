#pragma once

#include <string_view>

#include "io/formats/read_shapes.hpp"
#include "io/formats/shares.hpp"
#include "io/stream/input_file.hpp"

// For each format: a test of the file's first bytes, and a reader of the frame that begins where the file is.
namespace carom::io {

bool is_npy(std::string_view start);
Shapes read_npy(InputFile& file, const Reading& reading);
FileShare read_npy_share(InputFile& file, const Reading& reading, parallel::Share share);

Shapes read_checkpoint_balls(InputFile& file, const Reading& reading);

bool is_vtk(std::string_view start);
Shapes read_vtk(InputFile& file, const Reading& reading);

bool is_lammps_dump(std::string_view start);
Shapes read_lammps_dump(InputFile& file, const Reading& reading);

bool is_lammps_data(std::string_view start);
Shapes read_lammps_data(InputFile& file, const Reading& reading);

bool is_xyz(std::string_view start);
Shapes read_xyz(InputFile& file, const Reading& reading);

Shapes read_xyzd(InputFile& file, const Reading& reading);

}  // namespace carom::io
