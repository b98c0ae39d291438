#pragma once

#include <cstdint>
#include <limits>
#include <variant>
#include <vector>

#include "carom/export.h"
#include "carom/pose.hpp"
#include "carom/region.hpp"
#include "carom/shapes.hpp"
#include "carom/unstated.hpp"
#include "carom/vec3.hpp"

namespace carom {

/// A time that does not come.
inline constexpr double kNever = std::numeric_limits<double>::infinity();

/// A solid half-space. The balls belong on the side that `normal` points to; it may have any length but 0.
struct Plane {
  Vec3 point{};
  Vec3 normal{};
};

/// Triangles in any order and winding. They are scaled about the origin, and then placed by `pose`.
struct Mesh {
  std::vector<Triangle> triangles{};
  double scale = 1;
  Pose pose{};
};

/// All but the plane are thin surfaces that are solid from both sides.
using WallShape = std::variant<Plane, Box, Cylinder, Cone, Mesh>;

/// Something that balls cannot pass and do not move.
struct Wall {
  /// Where it is until it starts to move.
  WallShape shape{};
  /// Chooses its material, where a world has materials.
  std::uint32_t type = 1;
  Vec3 velocity{};
  /// In radians per unit time, about `pivot`.
  Vec3 spin{};
  /// Moves with the wall, and its torque is taken about it. By default a wall spins in place: about a plane's
  /// point, a mesh's position, or the middle of any other shape. Without spin the default is the origin.
  Vec3 pivot{kUnstated, kUnstated, kUnstated};
  /// The times between which it moves.
  double start = 0;
  double stop = kNever;
  /// From this time on it is gone.
  double remove_at = kNever;
};

/// What the balls do to a wall.
struct WallLoad {
  Vec3 force{};
  Vec3 torque{};
};

/// The six planes that keep balls in a box at any speed. Throws Error unless it has a width on every axis.
CAROM_API std::vector<Wall> box_walls(const Box& box);

}  // namespace carom
