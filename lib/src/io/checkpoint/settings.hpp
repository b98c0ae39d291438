#pragma once

#include <string>

#include "carom/state.hpp"
#include "io/checkpoint/scene_record.hpp"

// The small part of a checkpoint, as JSON: the options, the summary of the state, and the record of the
// scene.
namespace carom::io {

/// A mesh's triangles are too many for JSON, and are left out. `record` may be null.
std::string settings_text(const WorldOptions& options, const State& summary, const SceneRecord* record);

/// Throws Error if `text` is not what settings_text() writes.
void read_settings(const std::string& text, WorldOptions& options, State& summary, SceneRecord& record);

}  // namespace carom::io
