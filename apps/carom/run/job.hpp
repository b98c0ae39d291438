#pragma once

#include "processes.hpp"

namespace carom::command {

inline constexpr std::uint64_t kNoLastStep = ~std::uint64_t{0};

/// A world that is ready to run.
struct Job {
  World world;
  /// kNoLastStep if only its stages end it.
  std::uint64_t last_step;
  /// Whether it was resumed under a scene that has changed.
  bool has_changed = false;
  /// Whether that has given a wall, pour or outlet another number.
  bool is_renumbered = false;
  bool follows_stages = world.stage() < world.options().stages.size();

  bool is_finished() const {
    return world.steps() >= last_step || (follows_stages && world.stage() == world.options().stages.size());
  }
  /// For a checkpoint. One of a run in stages goes on to their end.
  std::optional<std::uint64_t> saved_last_step() const {
    return follows_stages ? std::nullopt : std::optional(last_step);
  }
};

/// For messages: the scene, or else the checkpoint.
std::string name_of(const RunArguments& arguments);

/// Starts or resumes what the arguments name. Throws Error if any file of the run would be refused, and
/// changes none.
Job prepare_job(const RunArguments& arguments, Processes& processes);

}  // namespace carom::command
