#pragma once

#include <vector>

#include "carom/world.hpp"

namespace carom::io {

/// One row of a run's log, which has the same columns in all its stages. All processes ask together.
std::vector<ProbeValue> log_columns(const World& world);

}  // namespace carom::io
