#pragma once

#include <memory>

#include "parallel/function_ref.hpp"
#include "parallel/stopwatch.hpp"

namespace carom::parallel {

class Tracer;

/// Names what this thread and its workers do while it lives, for traces and projections.
class Stage {
 public:
  /// `name` is a literal. Adds its time to `seconds`, less that of the stages inside it which keep theirs.
  explicit Stage(const char* name, double* seconds = nullptr);
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage();

 private:
  const char* outer_name_;
  Stage* outer_timed_;
  double* seconds_;
  double inner_seconds_ = 0;
  std::shared_ptr<Tracer> tracer_;
  WallClock::time_point start_;
};

/// Tells a projection how many bytes the present stage reads and writes in arrays that outgrow the cache.
/// `bytes` is called only during one.
void note_traffic(FunctionRef<std::size_t()> bytes);

}  // namespace carom::parallel
