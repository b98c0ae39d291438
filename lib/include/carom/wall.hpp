#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "carom/export.h"
#include "carom/options/unstated.hpp"
#include "carom/pose.hpp"
#include "carom/region.hpp"
#include "carom/shapes.hpp"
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

/// A shift by amplitude * sin(2 pi frequency t), where t counts from the wall's start.
struct Oscillation {
  Vec3 amplitude{};
  double frequency = 0;
};

/// At this time after its start, a wall's pivot has shifted by `pose.position`, and the wall has turned about
/// it by `pose.rotation`.
struct Keyframe {
  double time = 0;
  Pose pose{};
};

/// Drives a wall so that it presses on the balls with a force or a stress. Give one of the two.
struct Servo {
  std::optional<double> force{};
  std::optional<double> stress{};
  /// What the stress acts on. For a plane, the default is the part of it between the other walls.
  std::optional<double> area{};
  /// Toward the balls. For a plane, the default is its normal.
  Vec3 direction{};
  /// By default, a thousandth of the least radius in each step.
  std::optional<double> max_speed{};
};

/// Something that balls cannot pass. They move it only if it has a mass or a servo.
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
  /// What stages know it by.
  std::string name{};

  Oscillation oscillation{};
  /// In place of `velocity` and `spin`, by ascending time. It moves evenly from one to the next, and turns
  /// the shorter way.
  std::vector<Keyframe> poses{};
  /// As a belt's: the surface runs at the part of this that lies along it, and the shape stays.
  Vec3 surface_velocity{};

  /// With a mass, it moves under gravity, `force`, `torque` and the balls.
  std::optional<double> mass{};
  /// The axes along which it may, such as "z", and those about which. By default it slides along all and does
  /// not turn. For these, `velocity` and `spin` are those that it starts with.
  std::string free{};
  std::string free_spin{};
  /// The force acts at the pivot, which for a wall that turns freely is by default its center of mass.
  Vec3 force{};
  Vec3 torque{};
  /// About x, y and z through the pivot. By default, that of its shape as a thin shell.
  std::optional<Vec3> inertia{};
  std::optional<Servo> servo{};
};

/// What the balls do to a wall.
struct WallLoad {
  Vec3 force{};
  Vec3 torque{};
};

/// The six planes that keep balls in a box at any speed. Throws Error unless it has a width on every axis.
CAROM_API std::vector<Wall> box_walls(const Box& box);

}  // namespace carom
