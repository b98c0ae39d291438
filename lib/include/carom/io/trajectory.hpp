#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>

#include "carom/balls.hpp"
#include "carom/domain.hpp"
#include "carom/export.h"

namespace carom::io {

/// The frames of a run, in the format that the extension names: .xyz or .extxyz for extended XYZ, .dump or
/// .lammpstrj for a LAMMPS dump, and .vtk for one numbered file a frame, which NAME.vtk.series lists.
class CAROM_API Trajectory {
 public:
  /// Keeps the whole frames from before `first_step` that are already there, so that a resumed run goes on
  /// without a gap or a repeat. Throws Error if the file cannot be written, or holds something else.
  explicit Trajectory(const std::filesystem::path& path, std::uint64_t first_step = 0);
  Trajectory(Trajectory&&) noexcept;
  Trajectory& operator=(Trajectory&&) noexcept;
  ~Trajectory();

  /// The frame is in the file when this returns. Throws Error otherwise.
  void add(const Balls& balls, const Domain& domain, std::uint64_t step, double time);
  /// Puts all frames so far on the disk. Call it before writing a checkpoint, which relies on their being
  /// there.
  void sync();

 private:
  struct CAROM_PRIVATE Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace carom::io
