#include "parallel/stage.hpp"

#include "parallel/context.hpp"
#include "parallel/timeline.hpp"
#include "parallel/tracer.hpp"

namespace carom::parallel {

Stage::Stage(const char* name, double* seconds)
    : outer_name_(context.stage_name),
      outer_timed_(context.timed_stage),
      seconds_(seconds),
      tracer_(Tracer::active()) {
  if (Timeline::active() != nullptr) Timeline::active()->enter(name);
  context.stage_name = name;
  if (seconds_ != nullptr) context.timed_stage = this;
  if (seconds_ != nullptr || tracer_) start_ = WallClock::now();
}

Stage::~Stage() {
  if (tracer_) tracer_->own_log().add(context.stage_name, start_);
  if (seconds_ != nullptr) {
    const double seconds = in_seconds(WallClock::now() - start_);
    *seconds_ += seconds - inner_seconds_;
    if (outer_timed_ != nullptr) outer_timed_->inner_seconds_ += seconds;
  }
  context.stage_name = outer_name_;
  context.timed_stage = outer_timed_;
  if (Timeline::active() != nullptr) Timeline::active()->enter(outer_name_);
}

void note_traffic(FunctionRef<std::size_t()> bytes) {
  if (Timeline::active() != nullptr) Timeline::active()->add_bytes(bytes);
}

}  // namespace carom::parallel
