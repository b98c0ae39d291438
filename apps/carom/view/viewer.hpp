#pragma once

#include <optional>
#include <string>

#include "view/reel.hpp"

namespace carom::command {

/// Takes frames, and then writes a page of all or a picture of the last, as the file's name says.
class Viewer {
 public:
  /// Throws Error if `path` is of another kind, or cannot be written.
  static void check(const std::string& path);
  static bool is_picture(const std::string& path);

  Viewer(std::string path, Stage stage) : path_(std::move(path)), stage_(std::move(stage)) {}

  void add(io::BallFile frame, const SearchOptions& search);
  /// Says on standard error what was left out.
  void finish();

 private:
  std::string path_;
  Stage stage_;
  Reel reel_;
  /// The latest frame, unless the reel has it.
  std::optional<std::pair<io::BallFile, SearchOptions>> held_;
};

}  // namespace carom::command
