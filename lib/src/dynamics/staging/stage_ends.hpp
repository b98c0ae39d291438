#pragma once

#include "dynamics/step/engine.hpp"

// When the latest stage of a world ends. All processes ask together.
namespace carom::dynamics {

/// Throws Error if a stage has no end, or one that these options can never tell.
void check_end(const Stage& stage, const WorldOptions& options);

/// How many steps may pass before the stage could be over. 0 if its time is up.
std::uint64_t steps_until_look(const Engine& engine);

/// Call before steps. Starts the averages that the next look needs.
void prepare_look(Engine& engine);

/// Call after steps. Looks at the world if that is due, and notes in its progress whether the stage is over.
void judge_stage(Engine& engine);

}  // namespace carom::dynamics
