#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "carom/balls.hpp"
#include "carom/export.h"

namespace carom {

/// The centers and radii of a named set of balls, such as "uniform". Except in "sorted", rows are shuffled so
/// that a detector pays for its own sorting. The same arguments give the same bits on every machine. Runs on
/// the threads of the caller's TBB arena. Throws Error for an unknown name or more than 2^32 - 1 balls.
CAROM_API Balls generate(std::string_view name, std::size_t count, std::uint64_t seed = 1);

}  // namespace carom
