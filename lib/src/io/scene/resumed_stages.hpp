#pragma once

#include "carom/io/checkpoint.hpp"
#include "io/checkpoint/scene_record.hpp"

namespace carom::io {

/// Readies a checkpoint to go on under a scene. If the scene's first stage has the name of the run's, the
/// scene goes on with those stages: it may change their ends, and any that have not begun. Otherwise the
/// run's stages are dropped, and it is taken as they have left it. Throws Error for a change to what has
/// happened.
void match_stages(const WorldOptions& scene, Checkpoint& saved, SceneRecord& record);

}  // namespace carom::io
