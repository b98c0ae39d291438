#include "parallel/timeline.hpp"

#include <algorithm>
#include <bit>
#include <ctime>
#include <functional>
#include <limits>
#include <queue>
#include <utility>

#include "parallel/context.hpp"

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

double Duration::on(std::size_t cores) const {
  return seconds.at(std::ranges::find(kCores, cores) - kCores.begin());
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

Timeline::Timeline() : outer_(active_timeline), stages_{{context.stage_name}} {
  // Reading this clock is a system call, which would make small tasks look larger than they are.
  constexpr int kReadings = 64;
  double quickest = std::numeric_limits<double>::infinity();
  for (int reading = 0; reading < kReadings; ++reading) quickest = std::min(quickest, lap());
  seconds_per_reading_ = quickest;
  active_timeline = this;
}

Timeline::~Timeline() { active_timeline = outer_; }
Timeline* Timeline::active() { return active_timeline; }

double Timeline::lap() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  const double now = static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  return std::max(now - std::exchange(lap_start_, now) - seconds_per_reading_, 0.0);
}

void Timeline::count_serial() {
  const double seconds = lap();
  if (task_ != nullptr) return task_->add_serial(seconds);
  stages_[stage_].duration.add_serial(seconds);
  stages_[stage_].serial_seconds += seconds;
}

void Timeline::run_loop(std::size_t count, std::size_t workers, Team::TaskBody body) {
  count_serial();
  std::vector<Duration> tasks(count);
  Duration* const outer = task_;
  const ContextChange change(context);
  lap();
  try {
    for (std::size_t task = 0; task < count; ++task) {
      // Each worker's tasks run back to back, so that its scratch memory stays in cache as on a core of its
      // own.
      const std::size_t worker = task * workers / count;
      if (outer == nullptr) context.seat = worker;
      task_ = &tasks[task];
      body(task, worker);
      count_serial();
    }
  } catch (...) {
    task_ = outer;
    throw;
  }
  task_ = outer;
  (outer != nullptr ? *outer : stages_[stage_].duration).add(schedule(tasks, workers));
  lap();
}

void Timeline::enter(std::string_view stage) {
  if (task_ != nullptr) return;
  count_serial();
  stage_ = std::ranges::find(stages_, stage, &StageCost::name) - stages_.begin();
  if (stage_ == stages_.size()) stages_.push_back({stage});
  lap();
}

void Timeline::add_bytes(FunctionRef<std::size_t()> bytes) {
  count_serial();
  stages_[stage_].bytes += bytes();
  lap();
}

std::vector<StageCost> Timeline::stages() {
  count_serial();
  return stages_;
}

}  // namespace carom::parallel
