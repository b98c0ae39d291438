#pragma once

#include <cstdint>

#include "dynamics/state/ball_store.hpp"

namespace carom::dynamics {

/// The wrapping sum of one hash for each ball, so it depends on neither their order nor the threads.
std::uint64_t digest(const BallStore& balls, const parallel::Team& team);
/// The same, for balls with every column filled.
std::uint64_t digest(const Balls& balls);

std::uint64_t digest_of_clump(const BallStore& balls, Slot lead);

}  // namespace carom::dynamics
