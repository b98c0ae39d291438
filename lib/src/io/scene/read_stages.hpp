#pragma once

#include "carom/io/scene.hpp"
#include "io/scene/scene_parts.hpp"

namespace carom::io {

Names stage_keys();

/// Every [[stage]], once the rest of the scene has been read. A law, a material, the fluid and the damping
/// keep the constants that a stage leaves out.
void read_stages(const SceneTable& file, const BallDefaults& defaults, Scene& scene);

/// With those of its stages.
std::vector<Fill> all_fills(const Scene& scene);

}  // namespace carom::io
