#pragma once

#include <stdexcept>

// What SIGINT, SIGTERM and their like do.
namespace carom::command {

/// They end the process as ever, but first remove the draft of the file that is being written.
void tidy_up_on_stop_requests();

/// From now on they do not end the process, and are only noted.
void catch_stop_requests();
bool is_stop_requested();

/// A run that was stopped by a signal, and has written its files.
class Stopped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace carom::command
