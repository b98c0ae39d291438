#pragma once

#include <optional>
#include <vector>

#include "carom/box.hpp"
#include "carom/live_contact.hpp"
#include "carom/measures.hpp"
#include "dynamics/step/engine.hpp"

namespace carom::dynamics {

/// Ascending.
std::vector<LiveContact> live_contacts(Engine& engine);

std::vector<WallLoad> wall_loads(Engine& engine);
std::vector<WallLoad> mean_wall_loads(Engine& engine);

/// Of all processes, at the end of any step so far.
double deepest_overlap_in_steps(const Engine& engine);

/// As World::measure.
Measures measure(Engine& engine, const std::optional<Box>& box);

}  // namespace carom::dynamics
