#pragma once

#include <fstream>
#include <string>

#include "carom/world.hpp"

namespace carom::command {

/// A CSV file of a world's measures. Each row is written at once, so the file can be watched as it grows.
class RunLog {
 public:
  explicit RunLog(const std::string& path) : path_(path), file_(path) {}

  /// Throws Error if it cannot be written.
  void add(const World& world);

 private:
  std::string path_;
  std::ofstream file_;
  bool has_header_ = false;
};

}  // namespace carom::command
