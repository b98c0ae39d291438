#pragma once

#include <span>
#include <vector>

#include "carom/wall.hpp"
#include "dynamics/ball_store.hpp"
#include "geometry/plane.hpp"

namespace carom::dynamics {

/// Where a ball overlaps a wall.
struct WallContact {
  Vec3 normal;  ///< Of unit length, out of the wall.
};

/// The walls' geometry. What a contact does is up to the law.
class Walls {
 public:
  /// Throws Error for the first wall that is not valid.
  explicit Walls(std::span<const Wall> walls);

  /// Notes which balls could reach a wall by moving less than `skin`.
  void find_near(const BallStore& balls, double skin, const parallel::Team& team);

  /// False for a ball that certainly touches no wall.
  bool near(std::size_t slot) const { return near_[slot]; }

  /// Calls `visit(WallContact)` for each wall that `ball` overlaps, in the order of the walls. A plane is
  /// solid all the way down, so a ball overlaps it however far it has gone in.
  template <class Visit>
  void for_each_contact(const Sphere& ball, const Visit& visit) const {
    for (const Plane& plane : planes_) {
      if (height(ball.center, plane) < ball.radius) visit(WallContact{plane.normal});
    }
  }

 private:
  std::vector<Plane> planes_;  ///< With normals of unit length.
  parallel::Buffer<bool> near_;
};

}  // namespace carom::dynamics
