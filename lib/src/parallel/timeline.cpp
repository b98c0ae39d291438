#include "parallel/timeline.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>
#include <queue>
#include <utility>

namespace carom::parallel {
namespace {

/// Assumed for waking and joining threads, for each level of the tree in which TBB does that.
constexpr double kSecondsPerFork = 2e-6;

thread_local Timeline* active_timeline = nullptr;

}  // namespace

void Duration::add_serial(double serial_seconds) {
  for (double& on_cores : seconds) on_cores += serial_seconds;
}

void Duration::add(const Duration& next) {
  std::ranges::transform(seconds, next.seconds, seconds.begin(), std::plus());
}

Duration schedule(std::span<const Duration> tasks, std::size_t workers) {
  double work = 0;
  for (const Duration& task : tasks) work += task.seconds[0];
  Duration loop;
  for (std::size_t k = 0; k < Duration::kCores.size(); ++k) {
    const std::size_t used = std::min(workers, Duration::kCores[k]);
    std::priority_queue free_at{std::greater<>(), std::vector<double>(used)};
    // A task with loops of its own is timed as if idle cores helped it, so the total work bounds the result.
    double end = work / static_cast<double>(Duration::kCores[k]);
    for (const Duration& task : tasks) {
      const double done = free_at.top() + task.seconds[k];
      free_at.pop();
      free_at.push(done);
      end = std::max(end, done);
    }
    loop.seconds[k] = end + kSecondsPerFork * static_cast<double>(std::bit_width(used - 1));
  }
  return loop;
}

Timeline::Timeline() : outer_(std::exchange(active_timeline, this)) {}
Timeline::~Timeline() { active_timeline = outer_; }
Timeline* Timeline::active() { return active_timeline; }

void Timeline::run_loop(std::size_t count, std::size_t workers, Team::TaskBody body) {
  Duration before = duration();
  std::vector<Duration> tasks(count);
  for (std::size_t task = 0; task < count; ++task) {
    so_far_ = {};
    stopwatch_.lap();
    // Each worker's tasks run back to back, so that its scratch memory stays in cache as on a core of its
    // own.
    body(task, task * workers / count);
    tasks[task] = duration();
  }
  before.add(schedule(tasks, workers));
  so_far_ = before;
  stopwatch_.lap();
}

Duration Timeline::duration() {
  so_far_.add_serial(stopwatch_.lap());
  return so_far_;
}

}  // namespace carom::parallel
