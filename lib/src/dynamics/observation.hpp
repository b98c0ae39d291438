#pragma once

#include <optional>
#include <vector>

#include "carom/box.hpp"
#include "carom/live_contact.hpp"
#include "carom/measures.hpp"
#include "dynamics/engine.hpp"

namespace carom::dynamics {

/// Ascending.
std::vector<LiveContact> live_contacts(Engine& engine);

std::vector<WallLoad> wall_loads(Engine& engine);

/// As World::measure.
Measures measure(Engine& engine, const std::optional<Box>& region);

}  // namespace carom::dynamics
