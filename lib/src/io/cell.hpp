#pragma once

#include <array>

#include "carom/io/read.hpp"
#include "io/input_file.hpp"

namespace carom::io {

/// A simulation cell as a file states it.
struct Cell {
  std::array<Vec3, 3> edges{};
  Vec3 origin{};
  std::array<bool, 3> periodic{};
};

/// Gives a frame its box and domain. A periodic cell whose edges do not lie as a Domain's do is turned, with
/// the balls, and a note says so.
void set_cell(Cell cell, const InputFile& file, BallFile& frame);

}  // namespace carom::io
