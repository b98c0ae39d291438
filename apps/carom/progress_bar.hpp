#pragma once

#include <cstdint>
#include <string_view>

#include "parallel/stopwatch.hpp"

namespace carom::command {

/// A line on standard error that shows how far long work has come, and is erased at the end. It appears only
/// on a terminal, and only once the work has lasted long enough to wonder.
class ProgressBar {
 public:
  /// `unit` is what is counted, such as "steps". A `total` of 0 is not known.
  ProgressBar(std::uint64_t total, std::string_view unit);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(std::uint64_t done);

 private:
  std::uint64_t total_;
  std::string_view unit_;
  bool on_terminal_;
  bool drawn_ = false;
  double next_draw_seconds_ = 0.3;
  parallel::Stopwatch watch_;
};

}  // namespace carom::command
