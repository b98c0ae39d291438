#include "program.hpp"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <exception>
#include <new>
#include <system_error>

#include "io/hdf5_file.hpp"
#include "stop_request.hpp"

namespace carom::command {

int run_program(const std::function<bool()>& work) {
  constexpr int kRefused = 1;
  constexpr int kBadUsage = 2;
  constexpr int kStopped = 3;
  // A closed pipe or a limit on file size then fails the write, which is reported.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  io::Hdf5File::skip_cleanup_at_exit();
  try {
    if (!work()) return kBadUsage;
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
    return 0;
  } catch (const Stopped& stop) {
    std::fprintf(stderr, "carom: %s\n", stop.what());
    return kStopped;
  } catch (const std::bad_alloc&) {
    std::fputs("carom: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "carom: %s\n", error.what());
  }
  return kRefused;
}

}  // namespace carom::command
