#pragma once

#include <cstdint>
#include <string>

#include "carom/state.hpp"

// The names in a checkpoint, which docs/checkpoints.md describes.
namespace carom::io {

inline constexpr std::uint64_t kCheckpointVersion = 2;
inline constexpr const char* kVersionKey = "carom_checkpoint_version";

/// It has the keys, and a dataset for each column of a ContactTable.
inline constexpr const char* kContactGroup = "contacts";

/// In place of a HalfStep's terms, for a ball that has none.
inline constexpr std::uint32_t kNoHalfStep = 0xFFFFFFFE;
/// A row of a HalfStep's load, velocity and spin.
struct HalfStepRow {
  Load load;
  Vec3 velocity, spin;
};

/// A key is a row of a, with_wall, b and spot.
inline constexpr std::size_t kKeyWidth = 4;

inline std::string mesh_dataset(std::size_t wall) { return "meshes/" + std::to_string(wall); }

}  // namespace carom::io
