#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <utility>

#include "carom/state.hpp"

// The names in a checkpoint, which docs/checkpoints.md describes.
namespace carom::io {

inline constexpr std::uint64_t kCheckpointVersion = 2;
inline constexpr const char* kVersionKey = "carom_checkpoint_version";

inline constexpr std::array kContactVectors{
    std::pair{"contacts/force", &ContactState::force},
    std::pair{"contacts/torque_a", &ContactState::torque_a},
    std::pair{"contacts/torque_b", &ContactState::torque_b},
    std::pair{"contacts/sliding_spring", &ContactState::sliding_spring},
    std::pair{"contacts/rolling_spring", &ContactState::rolling_spring},
    std::pair{"contacts/wall_normal", &ContactState::wall_normal}};

/// A key is a row of a, with_wall, b and spot.
inline constexpr std::size_t kKeyWidth = 4;

inline std::string mesh_dataset(std::size_t wall) { return "meshes/" + std::to_string(wall); }

}  // namespace carom::io
