#pragma once

#include "processes.hpp"

namespace carom::command {

/// A world that is ready to run.
struct Job {
  World world;
  std::uint64_t last_step;
  /// Whether it was resumed under a scene that has changed.
  bool has_changed = false;
  /// Whether that has given a wall, pour or outlet another number.
  bool is_renumbered = false;
};

/// For messages: the scene, or else the checkpoint.
std::string name_of(const RunArguments& arguments);

/// Starts or resumes what the arguments name. Throws Error if any file of the run would be refused, and
/// changes none.
Job prepare_job(const RunArguments& arguments, Processes& processes);

}  // namespace carom::command
