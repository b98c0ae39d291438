#pragma once

#include <optional>
#include <string>

#include "io/formats/frame_sink.hpp"
#include "parallel/stopwatch.hpp"
#include "view/reel.hpp"

namespace carom::command {

/// Takes frames, and then writes a page of all or a picture of the last, as the file's name says.
class Viewer {
 public:
  /// Throws Error if `path` is of another kind.
  static void check_extension(const std::string& path);
  static bool is_picture(const std::string& path);

  Viewer(std::string path, Backdrop backdrop) : path_(std::move(path)), backdrop_(std::move(backdrop)) {}

  /// For a resumed run: takes the earlier frames from the page that is there, and returns what that cuts.
  /// Throws Error if it is not the page of a run.
  io::CutSteps keep_frames_before(std::uint64_t step);

  /// Throws Error if it lacks what is to be shown.
  void add(Take take);
  /// Writes a page of the frames so far, unless that would take more than a tenth of the time since it was
  /// last done.
  void save_progress();
  /// Says on standard error what was left out.
  void finish();

 private:
  std::string path_;
  Backdrop backdrop_;
  Reel reel_;
  parallel::Stopwatch since_saved_;
  double seconds_to_save_ = 0;
  /// The latest frame, unless the reel has it.
  std::optional<Take> held_;
};

}  // namespace carom::command
