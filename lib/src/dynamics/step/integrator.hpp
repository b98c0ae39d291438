#pragma once

#include <optional>

#include "carom/world_options.hpp"
#include "laws/contact_law.hpp"
#include "parallel/lowest.hpp"
#include "search/travel.hpp"

namespace carom::dynamics {

/// The parts of velocity Verlet that one pass over the balls does, in this order.
struct Pass {
  int opening_kicks;
  bool drifts;
  int closing_kicks;
};

/// Velocity Verlet: half a kick, a drift, half a kick. Threads may work on separate patches at once.
class Integrator {
 public:
  /// Throws Error for a `dt` or gravity out of range.
  Integrator(const WorldOptions& options, const PeriodicCell& cell);

  /// `loads` has one for each of the patch's balls, or is null. Returns how far the balls are then from their
  /// `anchors`, if they drift. A ball that would leave the range of coordinates stops instead.
  Travel advance(Pass pass, const Patch& patch, const laws::Load* loads, BallStore& balls,
                 const Vec3* anchors);

  /// The lowest id that has been stopped since the previous call.
  std::optional<Id> take_runaway() { return runaway_.take(); }

  struct Constants {
    double dt;
    Vec3 half_kick;
    Vec3 farthest;
  };

 private:
  Constants constants_;
  parallel::Lowest<Id> runaway_;
};

}  // namespace carom::dynamics
