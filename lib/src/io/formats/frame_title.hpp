#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/formats/lammps_numbering.hpp"

namespace carom::io {

/// The line of free text at the top of a VTK or LAMMPS data file, in which carom says what the format cannot.
struct FrameTitle {
  std::optional<std::uint64_t> step{};
  std::optional<double> time{};
  LammpsNumbering numbering{};

  /// Another program's title says nothing.
  static FrameTitle parse(std::string_view line);
  /// Such as "carom, step 100, time 0.1, ids raised by 1".
  std::string text() const;
};

}  // namespace carom::io
