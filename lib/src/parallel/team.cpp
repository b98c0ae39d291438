#include "parallel/team.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <vector>

#include "parallel/float_mode.hpp"
#include "parallel/timeline.hpp"

namespace carom::parallel {
namespace {

/// Keeps the exception of the lowest task that threw, and lets only lower tasks start after it.
class FirstFailure {
 public:
  /// False once there is no point in starting a higher task.
  bool attempt(std::size_t task, FunctionRef<void()> body) {
    if (task > task_.load(std::memory_order_relaxed)) return false;
    try {
      body();
      return true;
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (task < task_) {
        task_ = task;
        exception_ = std::current_exception();
      }
      return false;
    }
  }

  void rethrow() const {
    if (exception_) std::rethrow_exception(exception_);
  }

 private:
  std::atomic<std::size_t> task_ = std::numeric_limits<std::size_t>::max();
  std::exception_ptr exception_;
  std::mutex mutex_;
};

/// On a cache line of its own, since its owner increments it all the time.
struct alignas(64) Counter {
  std::atomic<std::size_t> value = 0;

  std::size_t next() { return value.fetch_add(1, std::memory_order_relaxed); }
};

int process_thread_limit() {
  return static_cast<int>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

}  // namespace

struct Team::Arena : tbb::task_arena {
  using tbb::task_arena::task_arena;
};

// TBB prints a warning when an arena asks for more threads than the process allows.
Team::Team(int threads)
    : threads_(threads > 1 ? std::min(threads, process_thread_limit()) : threads),
      arena_(threads_ > 1 ? std::make_unique<Arena>(threads_) : nullptr) {}
Team::Team(Team&&) noexcept = default;
Team& Team::operator=(Team&&) noexcept = default;
Team::~Team() = default;

std::size_t Team::size() const {
  if (threads_ != 1 && Timeline::active() != nullptr) return Timeline::kWorkers;
  return static_cast<std::size_t>(threads_ > 0 ? threads_ : tbb::this_task_arena::max_concurrency());
}

Team Team::nested() const {
  Team inner(threads_ == 1 ? 1 : 0);
  inner.nested_ = true;
  return inner;
}

void Team::for_each(std::size_t count, TaskBody body, std::size_t most_workers) const {
  const std::size_t workers = std::min({size(), count, most_workers});
  if (workers > 1 && Timeline::active() != nullptr) return Timeline::active()->run_loop(count, workers, body);
  Counter started;
  FirstFailure failure;
  run_workers(workers, [&](std::size_t worker) {
    for (std::size_t task = started.next(); task < count; task = started.next()) {
      if (!failure.attempt(task, [&] { body(task, worker); })) break;
    }
  });
  failure.rethrow();
}

void Team::for_each_block(std::size_t count, std::size_t grain, BlockBody body) const {
  const std::size_t blocks = (count + grain - 1) / grain;
  const std::size_t workers = std::min(size(), blocks);
  const auto run_block = [&](std::size_t block, std::size_t worker) {
    body(block * grain, std::min(count, (block + 1) * grain), worker);
  };
  if (workers <= 1 || Timeline::active() != nullptr) return for_each(blocks, run_block);
  std::vector<Counter> started(workers);
  FirstFailure failure;
  run_workers(workers, [&](std::size_t worker) {
    for (std::size_t turn = 0; turn < workers; ++turn) {
      const std::size_t share = (worker + turn) % workers;
      const std::size_t first = share * blocks / workers;
      const std::size_t last = (share + 1) * blocks / workers;
      for (std::size_t block = 0; (block = first + started[share].next()) < last;) {
        if (!failure.attempt(block, [&] { run_block(block, worker); })) break;
      }
    }
  });
  failure.rethrow();
}

void Team::run_workers(std::size_t workers, FunctionRef<void(std::size_t)> work) const {
  if (workers <= 1) return work(0);
  const auto work_in_standard_mode = [&](std::size_t worker) {
    const StandardFloatMode mode;
    work(worker);
  };
  const auto loop = [&] {
    // A context of its own, so that the host's cancellation cannot cut the loop short.
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::parallel_for(std::size_t{0}, workers, work_in_standard_mode, tbb::static_partitioner(), context);
  };
  if (nested_) return loop();
  // A thread that waits here must not pick up one of the host's tasks.
  const auto isolated_loop = [&] { tbb::this_task_arena::isolate(loop); };
  arena_ ? arena_->execute(isolated_loop) : isolated_loop();
}

}  // namespace carom::parallel
