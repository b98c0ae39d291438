#pragma once

#include <cstddef>
#include <utility>

namespace carom::parallel {

class Crew;
class Meter;
class Stage;

/// What a thread is in the middle of. A loop hands it on to its workers.
struct Context {
  const char* stage_name = "other";
  /// The innermost stage that keeps its time.
  Stage* timed_stage = nullptr;
  Meter* meter = nullptr;
  /// Null outside a loop on several threads.
  Crew* crew = nullptr;
  /// This thread's number as a worker of the outermost loop.
  std::size_t seat = 0;
};

inline thread_local Context context;

class ContextChange {
 public:
  explicit ContextChange(const Context& inner) : outer_(std::exchange(context, inner)) {}
  ContextChange(const ContextChange&) = delete;
  ContextChange& operator=(const ContextChange&) = delete;
  ~ContextChange() { context = outer_; }

  const Context& outer() const { return outer_; }

 private:
  Context outer_;
};

}  // namespace carom::parallel
