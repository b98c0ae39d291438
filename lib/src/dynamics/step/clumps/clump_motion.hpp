#pragma once

#include "dynamics/step/integrator.hpp"
#include "rigid/tumbling.hpp"

// Velocity Verlet for clumps. A task moves the whole of each clump whose lead it has.
namespace carom::dynamics {

/// `visit(lead)` for each clump whose lead is among these slots, and is not vacant.
template <class Visit>
void for_each_lead(const BallStore& balls, std::size_t begin, std::size_t end, const Visit& visit) {
  for (std::size_t slot = begin; slot < end && !balls.member.empty();) {
    const Member& member = balls.member[slot];
    if (balls.is_lead(slot) && !balls.is_vacant(slot)) visit(static_cast<Slot>(slot));
    slot += member.clump != 0 ? member.count - member.place : 1;
  }
}

/// Gives a clump's balls the velocities and the spin of its body, in `motions`. The second moves them to it
/// first.
void set_motions(Slot lead, const BallStore& balls, Motion* motions);
void place_balls(Slot lead, BallStore& balls);

/// As Integrator::drift, among slots that may be of clumps.
Integrator::Drift drift_with_clumps(const Integrator& integrator, Integrator::Kicks kicks, RowRange slots,
                                    const Vec3* anchors, BallStore& balls);

/// After Integrator::kick into `half_step`, which has taken their balls for loose ones.
void kick_clumps(const Setup& setup, const Integrator& integrator, BallStore& balls);

/// How much an impulse of `way` on one of a clump's balls changes its velocity along `normal`.
double mobility_in_clump(Slot slot, Vec3 normal, Vec3 way, const BallStore& balls);
void strike_clump(Slot slot, Vec3 impulse, BallStore& balls);

}  // namespace carom::dynamics
