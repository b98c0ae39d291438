#include "program.hpp"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <string_view>
#include <system_error>

#include "io/checkpoint/hdf5_file.hpp"
#include "stop_request.hpp"

namespace carom::command {

namespace {

constexpr int kRefused = 1;
constexpr int kBadUsage = 2;
constexpr int kStopped = 3;

/// Prints why the current exception was thrown.
void report_failure() {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    std::fputs("carom: out of memory\n", stderr);
  } catch (const std::exception& error) {
    const bool is_about_threads = std::string_view(error.what()).starts_with("pthread_create");
    std::fprintf(stderr, "carom: %s%s\n", error.what(),
                 is_about_threads ? "; memory or processes are limited, so try fewer --threads" : "");
  }
}

/// oneTBB's workers start one another, and nothing catches what they throw when they cannot.
[[noreturn]] void end_after_uncaught_failure() {
  if (!std::current_exception()) std::abort();
  report_failure();
  std::_Exit(kRefused);
}

}  // namespace

int run_program(const std::function<bool()>& work) {
  std::set_terminate(end_after_uncaught_failure);
  // A closed pipe or a limit on file size then fails the write, which is reported.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  io::Hdf5File::keep_quiet_at_exit();
  tidy_up_on_stop_requests();
  try {
    if (!work()) return kBadUsage;
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
    return 0;
  } catch (const Stopped& stop) {
    std::fprintf(stderr, "carom: %s\n", stop.what());
    return kStopped;
  } catch (const std::exception&) {
    report_failure();
  }
  return kRefused;
}

}  // namespace carom::command
