#pragma once

#include "dynamics/neighbors/walls.hpp"
#include "dynamics/state/world_state.hpp"
#include "dynamics/step/setup.hpp"

namespace carom::dynamics {

class PourSource;

/// A world between two steps, for reading.
struct Snapshot {
  const Setup& setup;
  const WorldState& state;
  const Walls& walls;
  const std::vector<PourSource>& sources;
  bool has_coupling;
  /// For the walls' mean loads and the stress of hard balls. Null unless they hold a step.
  const LoadTotals* averages;

  /// Of all processes.
  std::size_t size() const { return setup.ranks->total(state.own_size()); }
};

}  // namespace carom::dynamics
