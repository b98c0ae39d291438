#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "parallel/stopwatch.hpp"
#include "parallel/team.hpp"

namespace carom::parallel {

/// How long a piece of work would take on each of several numbers of cores.
struct Duration {
  static constexpr std::array<std::size_t, 7> kCores{1, 4, 8, 16, 32, 64, 128};

  std::array<double, kCores.size()> seconds{};

  void add_serial(double serial_seconds);
  void add(const Duration& next);
};

/// A loop whose tasks start in order, each on the first of at most `workers` cores that is free.
Duration schedule(std::span<const Duration> tasks, std::size_t workers);

/// While one lives, every Team that this thread uses runs its loops here, and times them.
class Timeline {
 public:
  static constexpr std::size_t kWorkers = Duration::kCores.back();

  Timeline();
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;
  ~Timeline();

  /// This thread's, or null.
  static Timeline* active();

  void run_loop(std::size_t count, std::size_t workers, Team::TaskBody body);

  /// Of everything since construction.
  Duration duration();

 private:
  Timeline* outer_;
  Stopwatch stopwatch_;
  /// Of the task that is running, or of the whole outside any task.
  Duration so_far_;
};

}  // namespace carom::parallel
