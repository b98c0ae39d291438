#pragma once

#include <memory>

#include "dynamics/step/engine.hpp"

// Takes an engine through its stages. A stage begins just before its first step, so that its predecessor's
// last state can be looked at and saved. All processes make each call together.
namespace carom::dynamics {

/// Throws Error for an option out of range, also in a stage.
std::unique_ptr<Engine> make_engine(const WorldOptions& options);
/// What that was given, but for a host's changes.
const WorldOptions& stated_options(const Engine& engine);
/// As World::set_options.
void set_stated_options(Engine& engine, const WorldOptions& options);
/// Whether an engine has the options that go with a state.
bool is_at(const State& state, const Engine& engine);
/// Gives them to one without balls.
void skip_to(const State& state, Engine& engine);

std::size_t stages_over(const Engine& engine);
/// Unless one is under way, or none is left.
void begin_next_stage(Engine& engine);

// As the members of World.
std::uint64_t run_stage(Engine& engine, std::uint64_t most);
void step(Engine& engine, std::uint64_t count);
std::uint64_t advance(Engine& engine, double elapsed);

/// For an engine's balls and `fills`, in its present stage and all to come. It uses the engine up. Throws
/// Error if nothing sets a scale of time.
double suggested_step_for_stages(Engine& probe, std::vector<Fill> fills);

}  // namespace carom::dynamics
