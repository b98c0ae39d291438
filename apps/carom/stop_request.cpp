#include "stop_request.hpp"

#include <atomic>
#include <csignal>

#include "io/stream/draft.hpp"

namespace carom::command {
namespace {

std::atomic<bool> stop_is_requested = false;

/// A signal that is ignored, as nohup has it, stays so.
void handle_unless_ignored(int signal, void (*handler)(int)) {
  if (std::signal(signal, handler) == SIG_IGN) std::signal(signal, SIG_IGN);
}

}  // namespace

void tidy_up_on_stop_requests() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    handle_unless_ignored(signal, [](int received) {
      io::Draft::remove_latest();
      std::signal(received, SIG_DFL);
      std::raise(received);
    });
  }
}

void catch_stop_requests() {
  const auto note = [](int) { stop_is_requested = true; };
  // A script starts its background jobs with SIGINT ignored, and may still send it.
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, note);
  // Schedulers warn of the end of a job with the last three.
  for (const int signal : {SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU}) handle_unless_ignored(signal, note);
}

bool is_stop_requested() { return stop_is_requested; }

}  // namespace carom::command
