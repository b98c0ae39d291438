#pragma once

#include <string>
#include <vector>

#include "report.hpp"

namespace carom::command {

/// What a study runs on.
struct Machine {
  static Machine here();

  /// For a report or a row, with the version of carom.
  void describe(Report& report) const;
  /// The same for a caption.
  std::string sentence() const;

  std::string processor;
  /// Of the whole machine. A core with SMT has several CPUs.
  std::size_t cores = 0;
  std::size_t cpus = 0;
  /// The CPUs that this process may use, in the order in which threads are pinned to them: one of each core
  /// before any second one, and socket by socket.
  std::vector<int> allowed;
};

}  // namespace carom::command
