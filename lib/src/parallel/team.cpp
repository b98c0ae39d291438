#include "parallel/team.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <new>
#include <vector>

#include "parallel/context.hpp"
#include "parallel/crew.hpp"
#include "parallel/timeline.hpp"
#include "parallel/tracer.hpp"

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
struct alignas(kCacheLine) Counter {
  std::atomic<std::size_t> value = 0;

  std::size_t next() { return value.fetch_add(1, std::memory_order_relaxed); }
};

/// The tasks of one loop, as its workers run them.
class Tasks {
 public:
  explicit Tasks(Team::TaskBody body) : body_(body) {}

  /// Runs the tasks that `next()` gives, until it gives `end` or more, or there is no point in going on.
  template <class Next>
  void run(std::size_t worker, std::size_t end, const Next& next) {
    Tracer::Log* const log = tracer_ ? &tracer_->own_log() : nullptr;
    for (std::size_t task = next(); task < end; task = next()) {
      const WallClock::time_point start = log != nullptr ? WallClock::now() : WallClock::time_point();
      if (!failure_.attempt(task, [&] { body_(task, worker); })) return;
      if (log != nullptr) log->add(context.stage_name, start, task);
    }
  }

  void rethrow() const { failure_.rethrow(); }

 private:
  Team::TaskBody body_;
  std::shared_ptr<Tracer> tracer_ = Tracer::active();
  FirstFailure failure_;
};

}  // namespace

std::size_t Team::size() const {
  return !threads_.are_one() && Timeline::active() != nullptr ? Timeline::kWorkers : threads_.count();
}

Team Team::nested() const {
  Team inner = *this;
  inner.nested_ = true;
  return inner;
}

void Team::for_each(std::size_t count, TaskBody body, std::size_t most_workers) const {
  const std::size_t workers = count > 1 ? std::min({size(), count, most_workers}) : 1;
  if (workers > 1 && Timeline::active() != nullptr) return Timeline::active()->run_loop(count, workers, body);
  Tasks tasks(body);
  Counter started;
  const auto work = [&](std::size_t worker) { tasks.run(worker, count, [&] { return started.next(); }); };
  workers > 1 ? Crew::run(threads_, workers, nested_, work) : work(0);
  tasks.rethrow();
}

void Team::for_each_block(std::size_t count, std::size_t grain, BlockBody body,
                          std::size_t most_workers) const {
  const std::size_t blocks = (count + grain - 1) / grain;
  const std::size_t workers = blocks > 1 ? std::min({size(), blocks, most_workers}) : 1;
  const auto run_block = [&](std::size_t block, std::size_t worker) {
    body(block * grain, std::min(count, (block + 1) * grain), worker);
  };
  if (workers <= 1 || Timeline::active() != nullptr) return for_each(blocks, run_block, workers);
  Tasks tasks(run_block);
  std::vector<Counter> started(workers);
  // Close together and set once, so that a helper reads a line or two, and not every other worker's counter.
  std::vector<std::atomic<bool>> is_spent(workers);
  Crew::run(threads_, workers, nested_, [&](std::size_t worker) {
    for (std::size_t turn = 0; turn < workers; ++turn) {
      const std::size_t share = (worker + turn) % workers;
      if (is_spent[share].load(std::memory_order_relaxed)) continue;
      const std::size_t first = share * blocks / workers;
      const std::size_t last = (share + 1) * blocks / workers;
      tasks.run(worker, last, [&] {
        const std::size_t block = first + started[share].next();
        if (block + 1 == last) is_spent[share].store(true, std::memory_order_relaxed);
        return block;
      });
    }
  });
  tasks.rethrow();
}

void Team::for_each_block_without_fail(std::size_t count, std::size_t grain, BlockBody body) const {
  try {
    for_each_block(count, grain, body);
  } catch (const std::bad_alloc&) {
    for (std::size_t begin = 0; begin < count; begin += grain) body(begin, std::min(count, begin + grain), 0);
  }
}

}  // namespace carom::parallel
