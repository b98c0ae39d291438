#pragma once

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string>

namespace carom::benchmarks {

/// A folder for other programs to work in, which is removed with all that it holds.
class Scratch {
 public:
  Scratch() {
    if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("cannot make " + folder_);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  std::filesystem::path path(const std::string& name) const { return std::filesystem::path(folder_) / name; }

  /// Whether a line of shell succeeded there.
  bool run(const std::string& line) const {
    // The folder's name goes through the environment, so that the shell never reads it as a command.
    setenv("CAROM_SCRATCH", folder_.c_str(), 1);
    return std::system(("cd \"$CAROM_SCRATCH\" && " + line + " </dev/null").c_str()) == 0;
  }

 private:
  std::string folder_ = std::filesystem::temp_directory_path() / "carom-benchmark-XXXXXX";
};

inline std::string mpirun(std::size_t ranks) {
  return std::string("mpirun --oversubscribe --bind-to none ") +
         (geteuid() == 0 ? "--allow-run-as-root " : "") + "-np " + std::to_string(ranks);
}

}  // namespace carom::benchmarks
