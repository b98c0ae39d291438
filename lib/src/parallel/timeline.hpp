#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "parallel/team.hpp"

namespace carom::parallel {

/// How long a piece of work would take on each of several numbers of cores.
struct Duration {
  static constexpr std::array<std::size_t, 7> kCores{1, 4, 8, 16, 32, 64, 128};

  std::array<double, kCores.size()> seconds{};

  void add_serial(double serial_seconds);
  void add(const Duration& next);
  /// `cores` is one of kCores.
  double on(std::size_t cores) const;
};

/// A loop whose tasks start in order, each on the first of at most `workers` cores that is free.
Duration schedule(std::span<const Duration> tasks, std::size_t workers);

/// All the work that was done under one Stage's name, and not under another inside it.
struct StageCost {
  std::string_view name;
  Duration duration{};
  /// Outside loops.
  double serial_seconds = 0;
  std::size_t bytes = 0;
};

/// While one lives, every Team that this thread uses runs its loops here, and times them. It goes by the
/// thread's own clock, which stands still while other programs have the core.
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
  /// What a task does belongs to the stage of its outermost loop.
  void enter(std::string_view stage);
  /// The time of counting them is left out.
  void add_bytes(FunctionRef<std::size_t()> bytes);

  /// Of everything since construction, in the order in which the stages first began.
  std::vector<StageCost> stages();

 private:
  double lap();
  void count_serial();

  Timeline* outer_;
  std::vector<StageCost> stages_;
  std::size_t stage_ = 0;
  /// The one that is running, or null.
  Duration* task_ = nullptr;
  double lap_start_ = 0;
  double seconds_per_reading_ = 0;
};

}  // namespace carom::parallel
