#pragma once

#include <functional>
#include <vector>

#include "parallel/timeline.hpp"

namespace carom::parallel {

/// In bytes a second: about what the twelve channels of DDR5 on one large socket deliver.
inline constexpr double kUsualBandwidth = 400e9;

/// How some work would scale, on a machine that lacks the cores. It is no measurement. It shows serial work,
/// oversized tasks and the cost of starting loops.
struct Projection {
  /// Runs `work` three times, and keeps the best. Whatever it asks of carom is divided as for 128 threads and
  /// done on this one, and every task and serial section is timed and then scheduled. Objects with
  /// `threads = 1` stay serial.
  /// `prepare` comes before each run, and does not count.
  static Projection of(const std::function<void()>& work, const std::function<void()>& prepare = [] {});

  StageCost total() const;
  double serial_share() const;
  /// `cores` is one of Duration::kCores.
  double speedup(std::size_t cores) const;
  /// The same over `seconds` that the undivided work really takes on one thread, if that is less.
  double speedup_over(double seconds, std::size_t cores) const;
  /// As speedup(), if no stage is faster than its bytes can pass at `bandwidth`.
  double bounded_speedup(std::size_t cores, double bandwidth) const;

  std::vector<StageCost> stages;
};

}  // namespace carom::parallel
