#pragma once

#include "processes.hpp"

namespace carom::command {

/// Runs the subcommand that the arguments name. Returns false, having said why, if they make no sense.
bool dispatch(int argc, const char* const* argv, Processes& processes);

}  // namespace carom::command
