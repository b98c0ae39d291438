#pragma once

#include <filesystem>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>

#include "io/formats/frame_writers.hpp"

namespace carom::io {

/// The steps past its first that a resumed run would cut from a file.
struct CutSteps {
  /// 0 if there are none.
  std::uint64_t last = 0;
  /// All the others are multiples of this.
  std::uint64_t divisor = 0;

  void add(std::uint64_t step, std::uint64_t first_step) {
    if (step > first_step) divisor = std::gcd(divisor, std::exchange(last, step));
  }
};

/// Where a trajectory's frames go. Every failure throws Error.
class FrameSink {
 public:
  /// With a `first_step`, the whole frames before it are to be kept, and anything that carom did not write is
  /// refused. No file changes yet.
  static std::unique_ptr<FrameSink> at(const std::filesystem::path& path,
                                       std::optional<std::uint64_t> first_step);
  /// The same with a writer of its own: of VTK if the name says so, and otherwise of a LAMMPS dump.
  static std::unique_ptr<FrameSink> at(const std::filesystem::path& path,
                                       std::optional<std::uint64_t> first_step, FrameWriter write);
  /// Throws Error unless a trajectory can have this name.
  static void check_name(const std::filesystem::path& path);

  FrameSink() = default;
  FrameSink(const FrameSink&) = delete;
  FrameSink& operator=(const FrameSink&) = delete;
  virtual ~FrameSink() = default;

  const CutSteps& cut() const { return cut_; }
  /// Whether the frames that are there have all of a World's columns, as those of `carom run` do.
  virtual bool has_every_column() const { return true; }
  /// Cuts away what is not kept.
  virtual void begin() = 0;
  virtual void add(FrameView frame) = 0;
  virtual void sync() = 0;

 protected:
  CutSteps cut_;
};

/// Throws Error for a file that a resumed run was to add to.
[[noreturn]] void refuse_foreign_trajectory(const std::filesystem::path& path);

}  // namespace carom::io
