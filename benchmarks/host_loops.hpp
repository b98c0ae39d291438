#pragma once

#include "carom/world.hpp"

// One step of a host that takes part in each.
namespace carom::benchmarks {

using HostStep = void (*)(World&);

/// A drag on every ball, by a coupling.
void with_coupling(World& world);
/// The same drag by set_force(), from the host's own loop on one thread.
void with_set_force(World& world);
/// The same with that loop on all threads.
void with_threaded_set_force(World& world);
/// Four balls leave, and four take their places.
void with_turnover(World& world);

}  // namespace carom::benchmarks
