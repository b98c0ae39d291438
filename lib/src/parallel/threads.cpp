#include "parallel/threads.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

#include "parallel/openmp_places.hpp"

namespace carom::parallel {
namespace {

/// oneTBB looks once at where the process may run, and gives those cores to all its workers.
int default_threads() {
  static const int count = on_all_openmp_places([] { return tbb::info::default_concurrency(); });
  return count;
}

int allowed_threads(int most) {
  default_threads();
  if (most <= 1) return most;
  // TBB prints a warning when an arena asks for more threads than the process allows.
  const std::size_t limit = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  return std::min(most, static_cast<int>(limit));
}

/// A host's own arena has its observers, its pinning and its NUMA node, so carom stays there. In the default
/// one, a loop for a few threads would wake them all.
bool is_in_default_arena() { return tbb::this_task_arena::max_concurrency() == default_threads(); }

}  // namespace

struct Threads::Arena : tbb::task_arena {
  using tbb::task_arena::task_arena;
};

Threads::Threads(int most)
    : most_(allowed_threads(most)),
      arena_(most_ > 1 && most_ != default_threads() ? std::make_shared<Arena>(most_) : nullptr) {}

std::size_t Threads::count() const {
  if (most_ == 1 || (arena_ && is_in_default_arena())) return static_cast<std::size_t>(most_);
  const int here = tbb::this_task_arena::max_concurrency();
  return static_cast<std::size_t>(most_ > 0 ? std::min(most_, here) : here);
}

void Threads::run(std::size_t workers, bool nested, FunctionRef<void(std::size_t)> work) const {
  const auto loop = [&] {
    // A context of its own, so that the host's cancellation cannot cut the loop short.
    tbb::task_group_context own_context(tbb::task_group_context::isolated);
    tbb::parallel_for(std::size_t{0}, workers, work, tbb::static_partitioner(), own_context);
  };
  if (nested) return loop();
  // A thread that waits here must not pick up one of the host's tasks.
  const auto isolated_loop = [&] { tbb::this_task_arena::isolate(loop); };
  arena_&& is_in_default_arena() ? arena_ -> execute(isolated_loop) : isolated_loop();
}

}  // namespace carom::parallel
