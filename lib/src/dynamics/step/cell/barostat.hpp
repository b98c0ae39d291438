#pragma once

#include "carom/state.hpp"
#include "dynamics/step/setup.hpp"

namespace carom::dynamics {

/// The stress takes about three steps' time to work out.
inline constexpr std::uint64_t kStepsBetweenPressures = 16;

/// Sets the strain rates that hold a cell's pressure, by proportional and integral control. The gains come
/// from the stiffness and the mass of the balls as they are, so there are none to tune. All processes call it
/// together.
void hold_pressure(const Setup& setup, const ContactSet& contacts, CellState& cell);

}  // namespace carom::dynamics
