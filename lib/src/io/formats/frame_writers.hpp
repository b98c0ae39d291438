#pragma once

#include <cstdint>
#include <filesystem>

#include "carom/balls.hpp"
#include "carom/domain.hpp"
#include "io/formats/lammps_numbering.hpp"
#include "io/stream/output_file.hpp"

namespace carom::io {

struct FrameLoads;

struct FrameView {
  const Balls& balls;
  const Domain& domain;
  std::uint64_t step;
  double time;
  LammpsNumbering numbering{};
  /// Null unless they are to be written too.
  const FrameLoads* loads = nullptr;
};

using FrameWriter = void (*)(OutputFile& file, const FrameView& frame);

void write_xyz(OutputFile& file, const FrameView& frame);
void write_lammps_dump(OutputFile& file, const FrameView& frame);
void write_lammps_data(OutputFile& file, const FrameView& frame);
void write_vtk(OutputFile& file, const FrameView& frame);

/// All of a dump's frame up to the line that names its columns. `items` is "ATOMS" or "ENTRIES".
void write_dump_head(OutputFile& file, const FrameView& frame, std::string_view items, std::size_t count);

/// By the extension. Null if it is none of theirs.
FrameWriter frame_writer_for(const std::filesystem::path& path);

}  // namespace carom::io
