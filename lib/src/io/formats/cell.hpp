#pragma once

#include <array>

#include "carom/io/read.hpp"
#include "io/stream/input_file.hpp"

namespace carom::io {

/// A simulation cell as a file states it.
struct Cell {
  std::array<Vec3, 3> edges{};
  Vec3 origin{};
  std::array<bool, 3> periodic{};
};

/// Gives a frame its cell and domain. The balls stay as they are, however the cell lies.
void set_cell(Cell cell, const InputFile& file, BallFile& frame);

/// A file's cell, repeating only along `axes`, such as "xy". Throws Error if there is no cell.
Domain periodic_on(std::string_view axes, const std::optional<Domain>& cell);

/// What a dump's bounds add to a cell's least and greatest corners, to hold all of a tilted one.
Box tilt_overhang(double xy, double xz, double yz);

}  // namespace carom::io
