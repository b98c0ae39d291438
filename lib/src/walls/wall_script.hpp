#pragma once

#include <string>
#include <vector>

#include "carom/wall.hpp"

namespace carom::walls {

/// How a wall has moved, and how it is moving.
struct WallMove {
  /// Of its pivot, and about that.
  Pose pose{};
  Vec3 velocity{};
  Vec3 spin{};
  Vec3 acceleration{};
};

/// What decides how fast a moving shape can come toward a ball.
struct Outline {
  /// Of a plane, and otherwise zero.
  Vec3 normal{};
  /// Of any other shape, about its pivot.
  double radius = 0;

  double top_speed(Vec3 velocity, Vec3 spin) const;
};

/// A wall's oscillation and its table of poses. Times count from its start.
class WallScript {
 public:
  /// Throws Error as "<name>: ...".
  WallScript(const Wall& wall, const std::string& name);

  bool empty() const { return legs_.empty() && oscillation_.amplitude == Vec3{}; }
  WallMove at(double time) const;
  /// Of a shape, between two times.
  double top_speed(const Outline& outline, double from, double to) const;
  /// Whether it ever turns about another axis than this one, or at all if that is zero.
  bool turns_across(Vec3 axis) const;
  /// Whether it ever moves along a direction.
  bool moves_along(Vec3 direction) const;

 private:
  /// From one pose to the next. The last one stands still.
  struct Leg {
    double begin;
    WallMove move;
  };

  std::vector<Leg>::const_iterator leg_at(double time) const;

  Oscillation oscillation_;
  std::vector<Leg> legs_;
};

/// But for rounding. A vector of zero is parallel to any.
bool are_parallel(Vec3 a, Vec3 b);
bool are_perpendicular(Vec3 a, Vec3 b);

}  // namespace carom::walls
