#include "stop_request.hpp"

#include <atomic>
#include <csignal>

namespace carom::command {
namespace {

std::atomic<bool> stop_is_requested = false;

}  // namespace

void catch_stop_requests() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { stop_is_requested = true; });
}

bool is_stop_requested() { return stop_is_requested; }

}  // namespace carom::command
