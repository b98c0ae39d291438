#pragma once

#include <span>
#include <vector>

#include "carom/wall.hpp"
#include "dynamics/patch.hpp"

namespace carom::dynamics {

/// The walls' geometry. What a contact does is up to the law. A wall sees a ball's image inside the cell.
class Walls {
 public:
  /// Throws Error for the first wall that is not valid.
  Walls(std::span<const Wall> walls, const Lattice& lattice);

  /// Lists the patch's free balls that could reach a wall by moving less than `skin`.
  void find_near(Patch& patch, const BallStore& balls, double skin) const;

  /// Lists the walls that those balls overlap. A plane is solid all the way down, so a ball overlaps it
  /// however far it has gone in.
  void find_contacts(Patch& patch, const BallStore& balls) const;

 private:
  std::vector<Plane> planes_;  ///< With normals of unit length.
  const Lattice& lattice_;
  /// How far from zero a plane's point or the cell may be.
  double farthest_ = 0;
};

}  // namespace carom::dynamics
