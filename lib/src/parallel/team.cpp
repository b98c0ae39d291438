#include "parallel/team.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <new>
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

}  // namespace

std::size_t Team::size() const {
  return !threads_.are_one() && Timeline::active() != nullptr ? Timeline::kWorkers : threads_.count();
}

Team Team::nested() const {
  Team inner(threads_.are_one() ? 1 : 0);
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

void Team::for_each_block_without_fail(std::size_t count, std::size_t grain, BlockBody body) const {
  try {
    for_each_block(count, grain, body);
  } catch (const std::bad_alloc&) {
    for (std::size_t begin = 0; begin < count; begin += grain) body(begin, std::min(count, begin + grain), 0);
  }
}

void Team::run_workers(std::size_t workers, FunctionRef<void(std::size_t)> work) const {
  if (workers <= 1) return work(0);
  threads_.run(workers, nested_, [&](std::size_t worker) {
    const StandardFloatMode mode;
    work(worker);
  });
}

}  // namespace carom::parallel
