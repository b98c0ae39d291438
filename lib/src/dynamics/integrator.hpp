#pragma once

#include <optional>

#include "carom/world_options.hpp"
#include "dynamics/contact_law.hpp"
#include "dynamics/lowest.hpp"

namespace carom::dynamics {

/// Velocity Verlet: half a kick, a drift, half a kick. Threads may work on separate ranges of slots at once.
class Integrator {
 public:
  /// Throws Error for a `dt` or gravity out of range.
  Integrator(const WorldOptions& options, const Lattice& lattice);

  /// Accelerates the balls in [begin, end) for `halves` half steps. `loads` may be null.
  void kick(BallStore& balls, const Load* loads, int halves, std::size_t begin, std::size_t end) const;

  /// Moves them for a whole step. A ball that would leave the range of coordinates stops instead.
  void drift(BallStore& balls, std::size_t begin, std::size_t end);

  /// The lowest id that drift() has stopped since the previous call.
  std::optional<Id> take_runaway() { return runaway_.take(); }

 private:
  double dt_;
  Vec3 half_kick_;
  Vec3 farthest_;
  Lowest<Id> runaway_;
};

}  // namespace carom::dynamics
