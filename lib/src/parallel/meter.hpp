#pragma once

#include "carom/results/thread_stats.hpp"
#include "parallel/context.hpp"
#include "parallel/stopwatch.hpp"

namespace carom::parallel {

/// Adds to `stats` how the threads are used while it lives. The stages inside it are timed apart from those
/// around it.
class Meter {
 public:
  /// Of loops on several threads.
  struct Loops {
    double seconds = 0;
    double busy_seconds = 0;
    std::size_t most_threads = 1;
  };

  explicit Meter(ThreadStats& stats)
      : stats_(stats), change_({.stage_name = context.stage_name, .meter = this, .seat = context.seat}) {}
  Meter(const Meter&) = delete;
  Meter& operator=(const Meter&) = delete;
  ~Meter();

  void add(const Loops& loops);

 private:
  ThreadStats& stats_;
  ContextChange change_;
  Stopwatch stopwatch_;
  Loops loops_;
};

}  // namespace carom::parallel
