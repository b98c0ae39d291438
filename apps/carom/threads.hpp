#pragma once

#include <memory>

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

}  // namespace carom::command
