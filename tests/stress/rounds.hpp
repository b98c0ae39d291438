#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <cstdlib>
#include <string>

#include "scatter.hpp"

namespace carom::test {

/// Plays `count` rounds, each with random numbers of its own, and stops at the first that fails.
/// CAROM_STRESS_SEED chooses other rounds.
template <class Play>
void play_rounds(std::uint32_t count, const Play& play) {
  const char* given = std::getenv("CAROM_STRESS_SEED");
  const std::uint64_t seed = given != nullptr ? std::stoull(given) : 0;
  for (std::uint32_t round = 0; round < count && !testing::Test::HasFailure(); ++round) {
    SCOPED_TRACE("CAROM_STRESS_SEED=" + std::to_string(seed) + ", round " + std::to_string(round));
    Scatter random(seed << 32 | round);
    play(random);
  }
}

inline bool one_in(Scatter& random, std::size_t chances) { return random.below(chances) == 0; }

/// As often a few as a few thousand.
inline std::size_t count_up_to(Scatter& random, std::size_t most) {
  return static_cast<std::size_t>(random.log_between(1, static_cast<double>(most)));
}

inline int random_threads(Scatter& random) { return static_cast<int>(random.below(8)); }

}  // namespace carom::test
