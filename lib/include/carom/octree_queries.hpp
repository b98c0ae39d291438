#pragma once

#include "carom/balls.hpp"
#include "carom/vec3.hpp"

// What an Octree's queries take and return.
namespace carom {

/// A Hit, and the ball that was hit.
struct BallHit {
  Id id = 0;
  double time = 0;
  Vec3 point{};
  Vec3 normal{};

  friend constexpr bool operator==(const BallHit&, const BallHit&) = default;
};

/// What the distance from a point to a ball is measured to.
enum class DistanceTo : unsigned char {
  surface,  ///< Negative inside the ball.
  center,
};

struct NearBall {
  Id id = 0;
  double distance = 0;

  friend constexpr bool operator==(const NearBall&, const NearBall&) = default;
};

}  // namespace carom
