#pragma once

#include <cstdint>
#include <filesystem>

#include "carom/balls.hpp"
#include "carom/domain.hpp"
#include "io/formats/lammps_numbering.hpp"
#include "io/stream/output_file.hpp"

namespace carom::io {

struct FrameView {
  const Balls& balls;
  const Domain& domain;
  std::uint64_t step;
  double time;
  LammpsNumbering numbering;
};

using FrameWriter = void (*)(OutputFile& file, const FrameView& frame);

void write_xyz(OutputFile& file, const FrameView& frame);
void write_lammps_dump(OutputFile& file, const FrameView& frame);
void write_lammps_data(OutputFile& file, const FrameView& frame);
void write_vtk(OutputFile& file, const FrameView& frame);

/// By the extension. Null if it is none of theirs.
FrameWriter frame_writer_for(const std::filesystem::path& path);

}  // namespace carom::io
