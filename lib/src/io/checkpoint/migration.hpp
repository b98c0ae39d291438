#pragma once

#include "carom/io/checkpoint.hpp"

namespace carom::io {

/// Turns what was read from a checkpoint of an earlier format version into what this release would have
/// saved.
void migrate(Checkpoint& checkpoint, std::uint64_t version);

}  // namespace carom::io
