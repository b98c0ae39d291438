#pragma once

#include <string_view>

#include "carom/io/checkpoint.hpp"
#include "io/checkpoint/scene_record.hpp"

// All that is known of earlier format versions.
namespace carom::io {

/// One that a version lacks is read as if it had no rows.
bool has_dataset(std::uint64_t version, std::string_view name);

/// Turns what was read from a checkpoint into what this release would have saved.
void migrate(Checkpoint& summary, SceneRecord& record, std::uint64_t version);

}  // namespace carom::io
