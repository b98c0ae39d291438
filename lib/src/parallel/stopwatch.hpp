#pragma once

#include <chrono>
#include <utility>

namespace carom::parallel {

using WallClock = std::chrono::steady_clock;

inline double in_seconds(WallClock::duration time) { return std::chrono::duration<double>(time).count(); }

class Stopwatch {
 public:
  /// Since the previous lap, or since construction.
  double seconds() const { return in_seconds(WallClock::now() - start_); }

  /// The same, and starts anew.
  double lap() {
    const auto now = WallClock::now();
    return in_seconds(now - std::exchange(start_, now));
  }

 private:
  WallClock::time_point start_ = WallClock::now();
};

}  // namespace carom::parallel
