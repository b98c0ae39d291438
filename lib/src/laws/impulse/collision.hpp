#pragma once

#include <algorithm>
#include <span>

#include "dynamics/state/ball_store.hpp"
#include "parallel/prefetch.hpp"

namespace carom::laws {

using dynamics::Motion;
using dynamics::Slot;

// One contact of hard balls during one step. It is in several records, so that a sweep reads only those that
// its law uses.

/// What acts along the normal.
struct Collision {
  Vec3 normal;  ///< Toward ball a.
  /// On ball a, so far.
  double push;
  Slot a;
  Slot b;  ///< For a wall, the same as `a`.
};

struct Surface {
  double restitution;
  double friction;
};

/// The part of a push that bears a load. It does not bounce, and is taken back where the balls would part.
struct Support {
  double held;
  double most;
  /// Speeds below which the contact counts as settled, as the balls approach and as they part.
  double settled_approach, settled_parting;
  /// What the next step may begin with in any case.
  double next_most;

  bool is_settled(double approach) const {
    return approach <= settled_approach && (held == 0 || -approach <= settled_parting);
  }
};

struct Rubbing {
  Vec3 impulse;  ///< On ball a, so far.
  /// The square of the share of each radius that its lever is.
  double squared_share;
  /// Friction acts this far from each center, where the two levers meet, and so keeps angular momentum.
  double lever_a, lever_b;
};

/// The records of a step, by place in its schedule. A pointer is null where the law has no use for them.
struct CollisionRecords {
  Motion* motions;
  std::span<Collision> collisions;
  Support* supports;
  Rubbing* rubbings;
  /// If null, all have `surface`.
  const Surface* mixtures;
  Surface surface;
  /// In a cell that flows: how much faster than ball b its image moves.
  const Vec3* jumps;
  /// From the place `first_wall` on, where the pairs end.
  const Vec3* wall_velocities;
  std::size_t first_wall;

  /// That of ball b or the wall.
  const Vec3& other_velocity(std::size_t place) const {
    return place < first_wall ? motions[collisions[place].b].velocity : wall_velocities[place - first_wall];
  }

  /// Sweeps ask in order, so this also prefetches the balls of a later place.
  double approach(std::size_t place) const {
    constexpr std::size_t kAhead = 12;
    const Collision& later = collisions[std::min(place + kAhead, collisions.size() - 1)];
    parallel::prefetch(motions + later.a, 1);
    parallel::prefetch(motions + later.b, 1);
    const Vec3 velocity = motions[collisions[place].a].velocity - other_velocity(place);
    return -dot(jumps == nullptr ? velocity : velocity - jumps[place], collisions[place].normal);
  }
};

// The collisions at `places` are of one round. So they share no ball that is free, and all or none are at
// walls.

/// Gives each its support as a push, and the friction that goes with that.
void apply_supports(const CollisionRecords& records, std::span<const std::size_t> places);

/// Bounces balls that approach, takes support back from those that part, and stops their slip as far as
/// Coulomb's law allows. Returns the greatest speed of approach.
double resolve(const CollisionRecords& records, std::span<const std::size_t> places);

}  // namespace carom::laws
