#pragma once

#include <array>

#include "io/stream/input_file.hpp"
#include "io/table/reading.hpp"

namespace carom::io {

/// A simulation cell as a file states it.
struct StatedCell {
  std::array<Vec3, 3> edges{};
  Vec3 origin{};
  std::array<bool, 3> periodic{};
};

/// Gives a frame its cell and domain. The balls stay as they are, however the cell lies.
void set_cell(StatedCell cell, const InputFile& file, BallFile& frame);

/// For a file that has a box, and does not say whether that repeats.
void note_open_space(const InputFile& file, const Reading& reading, BallFile& frame);

/// A file's cell, repeating only along `axes`, such as "xy". Throws Error if there is no cell.
Domain periodic_on(std::string_view axes, const std::optional<Domain>& cell);

/// A domain's cell, as other programs need it: its open axes have edges too, which span the balls.
struct EnclosingCell : StatedCell {
  EnclosingCell(const BallView& balls, const Domain& domain);

  bool is_turned = false;
  /// As LAMMPS states a cell that is not turned: xlo to xhi and so on, and the tilts xy, xz and yz.
  Box bounds;
  Vec3 tilts;
};

/// What a dump's bounds add to a cell's least and greatest corners, to hold all of a tilted one.
Box tilt_overhang(double xy, double xz, double yz);

}  // namespace carom::io
