#pragma once

#include <functional>
#include <memory>
#include <span>

namespace carom::command {

/// Lets the process run a number of threads for as long as this lives. By itself TBB stops at one a core.
class ThreadAllowance {
 public:
  /// 0 is one for each core.
  explicit ThreadAllowance(int threads);
  ThreadAllowance(const ThreadAllowance&) = delete;
  ThreadAllowance& operator=(const ThreadAllowance&) = delete;
  ~ThreadAllowance();

  int count() const { return count_; }

 private:
  struct Control;

  int count_;
  std::unique_ptr<Control> control_;
};

/// Runs `work` in an arena of so many threads, which is then that of every object without a count of its own.
/// Thread k is pinned to `cpus[k]`, if there are any, and those past the last begin again with the first.
void on_threads(int threads, std::span<const int> cpus, const std::function<void()>& work);

}  // namespace carom::command
