#pragma once

#include <cstdint>

namespace carom {

/// Past this many pairs a search counts before it goes on, so that a list that will be refused is never
/// allocated.
constexpr std::uint64_t plausible_pairs(std::uint64_t rows) { return 32 * rows + (1U << 22); }

}  // namespace carom
