#pragma once

#include "carom/state.hpp"
#include "carom/world_options.hpp"
#include "geometry/gradient.hpp"

// A periodic cell that deforms. Its edges drift as balls do. Whenever their velocities change, each ball's
// changes by as much as the flow at its place does, so all images of a ball stay true to Newton's laws alike.
namespace carom::dynamics {

bool deforms(const CellMotion& motion);
/// Throws Error for a motion that these options cannot have.
void check_cell_motion(const WorldOptions& options);

/// As a world begins: its edges move at the given rates already.
CellState first_cell(const WorldOptions& options);
/// The velocity gradient that is asked for, and the one that the edges have.
Gradient wanted_flow(const CellMotion& motion, Vec3 held_rate = {});
Gradient flow_of(const CellState& cell);

/// What one drift of the cell does to offsets from its origin.
struct CellDrift {
  /// To the velocity there, as it begins.
  Gradient kick;
  Gradient strain;
};
CellDrift drift_cell(const CellMotion& motion, double dt, CellState& cell);

}  // namespace carom::dynamics
