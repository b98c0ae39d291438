#pragma once

#include <algorithm>

#include "dynamics/neighbors/patch.hpp"
#include "geometry/periodic_cell.hpp"
#include "geometry/separation.hpp"

namespace carom::dynamics {

struct Overlap {
  Vec3 normal;  ///< Of unit length, from ball a to the other ball or into the wall.
  double depth;
};

/// What touches what, for reading.
struct ContactSet {
  const BallStore& balls;
  std::span<const Patch> patches;
  const PeriodicCell& cell;

  /// From the ball with the lower id to the nearest image of the other.
  Separation separation_of(Pair pair) const {
    return separation(cell.shortest(balls.sphere[pair.j].center - balls.sphere[pair.i].center).offset, true);
  }

  Overlap overlap_of(const Patch& patch, std::size_t contact) const {
    if (patch.is_wall(contact))
      return {-patch.wall_contact(contact).normal, patch.wall_contact(contact).depth};
    const Pair pair = patch.candidates[contact];
    const Separation apart = separation_of(pair);
    return {apart.normal, (balls.sphere[pair.i].radius + balls.sphere[pair.j].radius) - apart.distance};
  }

  /// As a share of the smaller radius. A point has none.
  double relative_depth(const Patch& patch, std::size_t contact) const {
    const auto [a, b] = patch.slots(contact);
    const double radius = std::min(balls.sphere[a].radius, balls.sphere[b].radius);
    return radius > 0 ? overlap_of(patch, contact).depth / radius : 0;
  }

  /// The key of every contact, once in all processes together, and ascending.
  parallel::Buffer<ContactKey> keys(const parallel::Team& team) const;
};

}  // namespace carom::dynamics
