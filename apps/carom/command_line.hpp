#pragma once

namespace carom::command {

/// Runs the subcommand that the arguments name, or prints help. Returns false, after saying why, if the
/// arguments make no sense. Lets the subcommand's exceptions through.
bool dispatch(int argc, const char* const* argv);

}  // namespace carom::command
