#pragma once

#include <optional>
#include <string>

#include "carom/trace.hpp"
#include "file_plan.hpp"
#include "parallel/peers.hpp"

namespace carom::command {

/// Throws Error for a name that does not end in .json.
void plan_trace(const std::optional<std::string>& path, FilePlan& plan);

/// Records from when it is made, if it has a path. All processes make each call together.
class TraceFile {
 public:
  TraceFile(std::optional<std::string> path, parallel::Peers& peers);

  /// Ends the recording.
  void write();

 private:
  std::optional<std::string> path_;
  parallel::Peers& peers_;
  std::optional<Trace> trace_;
};

}  // namespace carom::command
