#pragma once

#include "dynamics/step/setup.hpp"
#include "parallel/function_ref.hpp"

namespace carom::dynamics {

/// What the division of steps must know of a clump, or the most of several.
struct ClumpPace {
  /// A bound on the acceleration of its balls, apart from gravity.
  double push = 0;
  /// Each contact is damped for the whole mass, so many at once act so much faster than one.
  double haste = 1;
  /// As RigidBody::reach.
  double reach = 0;

  void add(const ClumpPace& other) {
    push = std::max(push, other.push);
    haste = std::max(haste, other.haste);
    reach = std::max(reach, other.reach);
  }
};

/// Sums the loads on each clump's balls by ascending id, with the drag and damping of the whole. It follows
/// from the balls alone, so no state needs to keep it.
ClumpPace load_clumps(const Setup& setup, BallStore& balls);
/// After that.
ClumpPace pace_of(Slot lead, const BallStore& balls);

/// Within a clump, force passes from ball to ball unseen, and a stress must count that. For each end of a
/// contact that is a patch's own and of a clump, gives the way from the ball to the clump's center and the
/// force on the ball.
void for_each_inner_lever(const Patch& patch, const Setup& setup, const BallStore& balls,
                          parallel::FunctionRef<void(Slot, Vec3 lever, Vec3 force)> visit);

}  // namespace carom::dynamics
