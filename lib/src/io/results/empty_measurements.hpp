#pragma once

#include <string>
#include <vector>

#include "carom/world.hpp"

namespace carom::io {

/// For the end of a run: sentences about the flows and fields that have seen nothing. All processes ask
/// together.
std::vector<std::string> notes_on_empty_measurements(const World& world);

}  // namespace carom::io
