#pragma once

#include <string>

#include "io/formats/frame_sink.hpp"

namespace carom::io {

/// For run.vtk: a file such as run_000000100.vtk for each frame, and ParaView's list of them, run.vtk.series.
class VtkSeries final : public FrameSink {
 public:
  VtkSeries(const std::filesystem::path& path, std::optional<std::uint64_t> first_step, FrameWriter write);
  VtkSeries(const VtkSeries&) = delete;
  VtkSeries& operator=(const VtkSeries&) = delete;
  ~VtkSeries() override;

  static std::filesystem::path index_of(const std::filesystem::path& path) {
    return path.string() + ".series";
  }
  /// Whether a file in the folder of `path` has the name of one of its frames.
  static bool is_frame_name(const std::string& name, const std::filesystem::path& path);
  /// Removes the frames that carom has written there for this step and later ones.
  static void remove_frames_from(std::uint64_t step, const std::filesystem::path& path);
  /// Throws Error if the index could not hold the names of the frames.
  static void check_name(const std::filesystem::path& path);

  void begin() override;
  void add(FrameView frame) override;
  void sync() override;

 private:
  void list(const std::string& entry) { entries_.append(entries_.empty() ? "" : ",").append(entry); }

  std::filesystem::path path_;
  FrameWriter write_;
  /// JSON objects, with commas between.
  std::string entries_;
  /// Of the frames that the index on the disk lacks.
  std::uint64_t unlisted_bytes_ = 0;
};

}  // namespace carom::io
