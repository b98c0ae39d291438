#pragma once

#include <cstdint>

namespace carom {

/// Scrambles 64 bits one to one (the SplitMix64 step; Steele, Lea and Flood, 2014). Digests and random
/// numbers are built on it, so it can never change.
constexpr std::uint64_t mix(std::uint64_t bits) {
  bits += 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

}  // namespace carom
