#pragma once

#include <cstdint>

#include "dynamics/ball_store.hpp"

// Sums over all balls. None depends on the order of the slots or on the threads.

namespace carom::dynamics {

std::uint64_t digest(const BallStore& balls, const parallel::Team& team);
double kinetic_energy(const BallStore& balls, const parallel::Team& team);
double rotational_energy(const BallStore& balls, const parallel::Team& team);

}  // namespace carom::dynamics
