#pragma once

#include <mutex>
#include <optional>

#include "carom/world_options.hpp"
#include "dynamics/ball_store.hpp"

namespace carom::dynamics {

/// Velocity Verlet: half a kick, a drift, half a kick. Threads may work on separate ranges of slots at once.
class Integrator {
 public:
  /// Throws Error for a `dt` or gravity out of range.
  explicit Integrator(const WorldOptions& options);

  /// Accelerates the balls in [begin, end) for half a step.
  void kick(BallStore& balls, std::size_t begin, std::size_t end) const;

  /// Moves them for a whole step. A ball that would leave the range of coordinates stops instead.
  void drift(BallStore& balls, std::size_t begin, std::size_t end);

  /// The lowest id that drift() has stopped since the previous call.
  std::optional<Id> take_runaway();

 private:
  void note_runaway(Id id);

  double dt_;
  Vec3 half_kick_;
  std::optional<Id> runaway_;
  std::mutex runaway_mutex_;
};

}  // namespace carom::dynamics
