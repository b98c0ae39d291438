#include "parallel/threads.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace carom::parallel {
namespace {

int process_thread_limit() {
  return static_cast<int>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

}  // namespace

struct Threads::Arena : tbb::task_arena {
  using tbb::task_arena::task_arena;
};

// TBB prints a warning when an arena asks for more threads than the process allows.
Threads::Threads(int most)
    : most_(most > 1 ? std::min(most, process_thread_limit()) : most),
      arena_(most_ > 1 ? std::make_unique<Arena>(most_) : nullptr) {}
Threads::Threads(Threads&&) noexcept = default;
Threads& Threads::operator=(Threads&&) noexcept = default;
Threads::~Threads() = default;

std::size_t Threads::count() const {
  return static_cast<std::size_t>(most_ > 0 ? most_ : tbb::this_task_arena::max_concurrency());
}

void Threads::run(std::size_t workers, bool nested, FunctionRef<void(std::size_t)> work) const {
  const auto loop = [&] {
    // A context of its own, so that the host's cancellation cannot cut the loop short.
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::parallel_for(std::size_t{0}, workers, work, tbb::static_partitioner(), context);
  };
  if (nested) return loop();
  // A thread that waits here must not pick up one of the host's tasks.
  const auto isolated_loop = [&] { tbb::this_task_arena::isolate(loop); };
  arena_ ? arena_->execute(isolated_loop) : isolated_loop();
}

}  // namespace carom::parallel
