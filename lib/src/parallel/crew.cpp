#include "parallel/crew.hpp"

#include "parallel/float_mode.hpp"
#include "parallel/meter.hpp"

namespace carom::parallel {
namespace {

/// Makes a profiler see `work` as called from `frame`, which waits for it on another thread.
///
/// perf follows the chain of frame pointers. A worker's would end in oneTBB, which keeps none, and so would
/// say nothing of the stage or of the host. This points one link elsewhere, and puts it back afterwards.
[[gnu::noinline]] void work_under([[maybe_unused]] void* frame, FunctionRef<void()> work) {
#if defined(__x86_64__) || defined(__aarch64__)
  void* volatile& link = *static_cast<void**>(__builtin_frame_address(0));
  void* const own = link;
  link = frame;
  work();
  link = own;
#else
  work();
#endif
}

}  // namespace

void Crew::run(const Threads& threads, std::size_t workers, bool may_nest, Work work) {
  if (context.crew != nullptr) return context.crew->run_workers(threads, workers, may_nest, work);
  Crew crew(threads.count());
  const Stopwatch stopwatch;
  crew.run_workers(threads, workers, false, work);
  if (context.meter != nullptr)
    context.meter->add(
        {stopwatch.seconds(), in_seconds(WallClock::duration(crew.busy_ticks_)), crew.most_at_work_});
}

[[gnu::noinline]] void Crew::run_workers(const Threads& threads, std::size_t workers, bool is_nested,
                                         Work work) {
  const Context outer = context;
  void* const frame = __builtin_frame_address(0);
  threads.run(workers, is_nested, [&](std::size_t worker) {
    const bool has_joined = context.crew == this;
    const ContextChange change({.stage_name = outer.stage_name,
                                .crew = this,
                                .seat = has_joined ? context.seat : outer.seat + worker});
    const StandardFloatMode mode;
    const auto do_work = [&] { work_under(frame, [&] { work(worker); }); };
    has_joined ? do_work() : join(worker == 0, do_work);
  });
}

void Crew::join(bool in_any_case, FunctionRef<void()> work) {
  const auto work_and_count = [&] {
    const WallClock::time_point start = WallClock::now();
    work();
    busy_ticks_ += (WallClock::now() - start).count();
  };
  // Worker 0 is on another thread only if the caller has found no place in the arena, and sleeps.
  if (in_any_case || &context == callers_) return work_and_count();
  if (const std::size_t at_work = ++at_work_; at_work <= limit_) {
    std::size_t most = most_at_work_.load(std::memory_order_relaxed);
    while (most < at_work && !most_at_work_.compare_exchange_weak(most, at_work)) {
    }
    work_and_count();
  }
  --at_work_;
}

}  // namespace carom::parallel
