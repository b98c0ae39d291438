#pragma once

#include "carom/io/scene.hpp"

namespace carom::io {

/// Settles a scene's `dt` and last step, for a run that goes on from `state`. A step that carom chose is
/// shortened to end at the scene's duration, or stays the state's where that does as well. Throws Error for a
/// duration that is too long.
void schedule(Scene& scene, const State& state = {});

}  // namespace carom::io
