#pragma once

#include "carom/state.hpp"
#include "dynamics/engine.hpp"

namespace carom::dynamics {

State save(Engine& engine);

/// Throws Error, and changes nothing, if `state` is not valid.
void restore(const State& state, Engine& engine);

}  // namespace carom::dynamics
