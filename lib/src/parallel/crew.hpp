#pragma once

#include <atomic>
#include <cstdint>

#include "parallel/context.hpp"
#include "parallel/prefetch.hpp"
#include "parallel/threads.hpp"

namespace carom::parallel {

/// The threads that work on one loop and on the loops inside it. It keeps them to their number, which may be
/// less than their arena has, and tells the caller's Meter what they have done.
class alignas(kCacheLine) Crew {
 public:
  using Work = FunctionRef<void(std::size_t worker)>;

  /// Calls `work` for worker 0, and for as many of the others as find a thread. So each must go on until all
  /// is done. It must not throw.
  static void run(const Threads& threads, std::size_t workers, bool may_nest, Work work);

 private:
  explicit Crew(std::size_t limit) : limit_(limit) {}

  void run_workers(const Threads& threads, std::size_t workers, bool is_nested, Work work);
  void join(bool in_any_case, FunctionRef<void()> work);

  std::size_t limit_;
  /// That of the calling thread, which counts as at work throughout.
  const Context* callers_ = &context;
  std::atomic<std::size_t> at_work_ = 1;
  std::atomic<std::size_t> most_at_work_ = 1;
  std::atomic<std::int64_t> busy_ticks_ = 0;
};

}  // namespace carom::parallel
