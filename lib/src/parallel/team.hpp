#pragma once

#include <cstddef>
#include <limits>

#include "parallel/function_ref.hpp"
#include "parallel/threads.hpp"

namespace carom::parallel {

/// The threads that one object may use, and the loops that run on them.
///
/// A loop's body is told its `worker`, a number below size() that no other running body of that loop has,
/// so scratch memory is indexed by it. If bodies throw, the loop rethrows the exception of the lowest task,
/// whatever the timing.
class Team {
 public:
  using TaskBody = FunctionRef<void(std::size_t task, std::size_t worker)>;
  using BlockBody = FunctionRef<void(std::size_t begin, std::size_t end, std::size_t worker)>;

  /// As Threads.
  explicit Team(int threads = 0) : threads_(threads) {}

  /// How many workers a loop started now may have.
  std::size_t size() const;

  /// Runs tasks 0 to `count` - 1, starting them in that order, so put the largest first.
  void for_each(std::size_t count, TaskBody body,
                std::size_t most_workers = std::numeric_limits<std::size_t>::max()) const;

  /// Runs [0, count) in blocks that start at multiples of `grain`. Each worker begins on its own share, the
  /// same from loop to loop so that it stays in that core's cache, and then helps the others.
  void for_each_block(std::size_t count, std::size_t grain, BlockBody body,
                      std::size_t most_workers = std::numeric_limits<std::size_t>::max()) const;

  /// The same, for a body that cannot fail and may be repeated. A loop on several threads needs memory, so if
  /// there is none this thread does it all.
  void for_each_block_without_fail(std::size_t count, std::size_t grain, BlockBody body) const;

  /// The same threads, for loops that are started inside this team's loops. Threads that run out of outer
  /// tasks help with them, and a thread that waits for one may take an outer task meanwhile.
  Team nested() const;

 private:
  Threads threads_;
  bool nested_ = false;
};

}  // namespace carom::parallel
