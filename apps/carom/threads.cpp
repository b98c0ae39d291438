#include "threads.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>

namespace carom::command {

struct ThreadAllowance::Control : tbb::global_control {
  using tbb::global_control::global_control;
};

ThreadAllowance::ThreadAllowance(int threads)
    : count_(threads > 0 ? threads : tbb::info::default_concurrency()),
      control_(std::make_unique<Control>(Control::max_allowed_parallelism, count_)) {}

ThreadAllowance::~ThreadAllowance() = default;

}  // namespace carom::command
