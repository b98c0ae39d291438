#pragma once

#include "dynamics/neighbors/walls.hpp"
#include "dynamics/state/load_totals.hpp"
#include "dynamics/step/integrator.hpp"

// The stages of a step that keep nothing of their own. The parameters of each say what it reads and writes.
namespace carom::dynamics {

/// Uses up what the latest step left for this one.
[[gnu::noinline]] Integrator::Drift kick_and_drift(const Setup& setup, const Integrator& integrator,
                                                   Integrator::Kicks kicks, std::span<const Patch> patches,
                                                   const Vec3* anchors, BallStore& balls);

/// The closing kick under a force law, where the contact pass has not given it.
void kick_into_half_step(const Setup& setup, const Integrator& integrator, std::span<const Patch> patches,
                         BallStore& balls);
/// After that kick, `half_step` has the end of the step, but for the clumps. Gives them theirs, makes it the
/// motion, and keeps the other for replays.
void finish_closing_kick(const Setup& setup, const Integrator& integrator, BallStore& balls);

/// Counts the present contacts as those of some share of a step.
void add_to_totals(const Setup& setup, const Walls& walls, const ContactSet& contacts, double share,
                   LoadTotals& totals);

}  // namespace carom::dynamics
