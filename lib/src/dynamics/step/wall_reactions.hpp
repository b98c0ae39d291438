#pragma once

#include "dynamics/neighbors/walls.hpp"
#include "dynamics/step/setup.hpp"

namespace carom::dynamics {

/// Gives each wall that responds the load of its present contacts. The sums are exact, so the walls of all
/// processes stay alike. All call it together.
void load_free_walls(const Setup& setup, const ContactSet& contacts, Walls& walls);

}  // namespace carom::dynamics
