#pragma once

#include "carom/state.hpp"
#include "numeric/exact_sum.hpp"

namespace carom::dynamics {

/// What has crossed a probe's plane, net.
struct FlowTally {
  std::int64_t balls = 0;
  ExactSum mass;

  static FlowTally of(const FlowSums& saved) {
    FlowTally tally{saved.balls, {}};
    for (const double term : saved.mass) tally.mass.add(term);
    return tally;
  }
  FlowSums saved() const { return {balls, mass.terms()}; }

  void add(const FlowTally& other) {
    balls += other.balls;
    mass.add(other.mass);
  }
};

}  // namespace carom::dynamics
