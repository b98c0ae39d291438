#pragma once

#include <cstddef>
#include <memory>

#include "parallel/function_ref.hpp"

namespace carom::parallel {

/// Where a team's threads come from: oneTBB, but for the race check, which cannot see inside it. Copies share
/// them.
class Threads {
 public:
  /// At most `most` threads, or with 0 all of them, of whichever arena the caller is in at the time. Only in
  /// place of the default arena is there one of that size.
  explicit Threads(int most);

  bool are_one() const { return most_ == 1; }
  std::size_t count() const;

  /// Calls `work` once for each worker, perhaps one after another, and waits. It must not throw.
  /// Only if `nested` may a thread that waits take up other work of the same arena meanwhile.
  void run(std::size_t workers, bool nested, FunctionRef<void(std::size_t worker)> work) const;

 private:
  struct Arena;

  int most_;
  std::shared_ptr<Arena> arena_;
};

}  // namespace carom::parallel
