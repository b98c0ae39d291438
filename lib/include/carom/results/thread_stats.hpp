#pragma once

namespace carom {

/// How well some work has used its threads.
struct ThreadStats {
  /// The most that were at work at once. Small jobs use fewer than they may.
  int threads = 0;
  /// Summed over those threads. The two add up to `threads` times the time that has passed.
  double busy_seconds = 0;
  double idle_seconds = 0;
  /// The part of the time that has passed in which there was work only for the calling thread.
  double serial_seconds = 0;
};

}  // namespace carom
