#pragma once

#include <stdexcept>

namespace carom::command {

/// From now on SIGINT and SIGTERM do not end the process, and are only noted.
void catch_stop_requests();
bool is_stop_requested();

/// A run that was stopped by a signal, and has saved its state.
class Stopped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace carom::command
