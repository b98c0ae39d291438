#pragma once

#include <string_view>

#include "carom/io/read.hpp"
#include "io/input_file.hpp"

// For each format: a test of the file's first bytes, and a reader that starts at the first byte.
namespace carom::io {

bool is_npy(std::string_view start);
Shapes read_npy(InputFile& file, const ReadOptions& options);

bool is_lammps_data(std::string_view start);
Shapes read_lammps_data(InputFile& file, const ReadOptions& options);

bool is_text(std::string_view start);
Shapes read_table(InputFile& file, const ReadOptions& options);

}  // namespace carom::io
