#include "threads.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_scheduler_observer.h>
#include <sched.h>

namespace carom::command {
namespace {

class Pinning final : public tbb::task_scheduler_observer {
 public:
  Pinning(tbb::task_arena& arena, std::span<const int> cpus)
      : tbb::task_scheduler_observer(arena), cpus_(cpus) {
    sched_getaffinity(0, sizeof unpinned_, &unpinned_);
    observe(!cpus.empty());
  }
  Pinning(const Pinning&) = delete;
  Pinning& operator=(const Pinning&) = delete;
  ~Pinning() override { observe(false); }

  void on_scheduler_entry(bool /*is_worker*/) override {
    cpu_set_t one{};
    CPU_SET(cpus_[tbb::this_task_arena::current_thread_index() % cpus_.size()], &one);
    sched_setaffinity(0, sizeof one, &one);
  }
  /// A worker keeps its core while it sleeps between loops.
  void on_scheduler_exit(bool is_worker) override {
    if (!is_worker) sched_setaffinity(0, sizeof unpinned_, &unpinned_);
  }

 private:
  std::span<const int> cpus_;
  cpu_set_t unpinned_{};
};

}  // namespace

struct ThreadAllowance::Control : tbb::global_control {
  using tbb::global_control::global_control;
};

ThreadAllowance::ThreadAllowance(int threads)
    : count_(threads > 0 ? threads : tbb::info::default_concurrency()),
      control_(std::make_unique<Control>(Control::max_allowed_parallelism, count_)) {}

ThreadAllowance::~ThreadAllowance() = default;

void on_threads(int threads, std::span<const int> cpus, const std::function<void()>& work) {
  const ThreadAllowance allowance(threads);
  tbb::task_arena arena(threads);
  arena.initialize();
  const Pinning pinning(arena, cpus);
  arena.execute(work);
}

}  // namespace carom::command
