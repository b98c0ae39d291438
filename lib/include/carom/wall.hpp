#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "carom/vec3.hpp"

namespace carom {

/// A solid half-space. The balls belong on the side that `normal` points to; it may have any length but 0.
struct Plane {
  Vec3 point{};
  Vec3 normal{};
};

using WallShape = std::variant<Plane>;

/// Something that balls cannot pass and do not move.
struct Wall {
  WallShape shape{};
  /// Chooses its material, where a world has materials.
  std::uint32_t type = 1;
};

/// The six planes that keep balls between two corners. Throws Error unless `low` < `high` on every axis.
std::vector<Wall> box_walls(Vec3 low, Vec3 high);

}  // namespace carom
