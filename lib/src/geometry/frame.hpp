#pragma once

#include <array>
#include <numbers>

#include "carom/pose.hpp"
#include "geometry/vec3_math.hpp"

namespace carom {

/// A body's origin and its three unit axes, in the coordinates of what is outside it.
struct Frame {
  Vec3 origin;
  std::array<Vec3, 3> axes;

  /// Throws Error for a number out of range, or a rotation that is all zeros.
  static Frame of(const Pose& pose);
  static Frame unchecked(const Pose& pose);

  /// Of any length.
  Quaternion rotation() const;

  Vec3 direction_out(Vec3 v) const { return (v.x * axes[0] + v.y * axes[1]) + v.z * axes[2]; }
  Vec3 direction_in(Vec3 v) const { return {dot(axes[0], v), dot(axes[1], v), dot(axes[2], v)}; }
  Vec3 point_out(Vec3 point) const { return origin + direction_out(point); }
  Vec3 point_in(Vec3 point) const { return direction_in(point - origin); }

  Frame frame_out(const Frame& other) const {
    return {point_out(other.origin),
            {direction_out(other.axes[0]), direction_out(other.axes[1]), direction_out(other.axes[2])}};
  }
  Frame frame_in(const Frame& other) const {
    return {point_in(other.origin),
            {direction_in(other.axes[0]), direction_in(other.axes[1]), direction_in(other.axes[2])}};
  }
};

inline constexpr double kRadiansPerTurn = 2 * std::numbers::pi;

/// By a number of whole turns, counterclockwise as seen from where `axis` points. None if that is zero.
Quaternion rotation_about(Vec3 axis, double turns);

/// `second` after `first`.
Quaternion operator*(const Quaternion& second, const Quaternion& first);
Quaternion of_unit_length(const Quaternion& rotation);
/// A rotation as its axis times its angle in radians, the shorter way round, and back.
Vec3 angle_of(const Quaternion& rotation);
Quaternion rotation_by(Vec3 angle);

}  // namespace carom
