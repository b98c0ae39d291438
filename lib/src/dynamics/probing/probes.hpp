#pragma once

#include <vector>

#include "carom/options/probe.hpp"
#include "dynamics/step/snapshot.hpp"

namespace carom::dynamics {

/// Throws Error for the first of the options' probes that is not valid.
void check_probes(const Setup& setup);

// As World::probes and World::probe.
std::vector<ProbeValue> read_probes(const Snapshot& world, const ContactSet& contacts);
std::vector<ProbeValue> read_probe(const Probe& probe, const Snapshot& world, const ContactSet& contacts);

}  // namespace carom::dynamics
