#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

namespace carom::dynamics {

/// An empty list of types admits all.
inline bool admits(std::span<const std::uint32_t> types, std::uint32_t type) {
  return types.empty() || std::ranges::find(types, type) != types.end();
}

}  // namespace carom::dynamics
