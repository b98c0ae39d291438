#pragma once

#include <functional>

namespace carom::command {

/// Prepares the process, runs `work`, which says whether the arguments made sense, and reports how that
/// ended. Returns the exit status.
int run_program(const std::function<bool()>& work);

}  // namespace carom::command
