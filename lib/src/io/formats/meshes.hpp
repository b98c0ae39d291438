#pragma once

#include <string_view>
#include <vector>

#include "carom/wall.hpp"
#include "io/stream/input_file.hpp"

namespace carom::io {

std::vector<Triangle> read_stl(InputFile& file);
std::vector<Triangle> read_obj(InputFile& file);

/// Throws Error, naming the line, unless `word` is a finite number.
double mesh_coordinate(std::string_view word, const InputFile& file, std::size_t line);

}  // namespace carom::io
