#pragma once

#include <span>

#include "carom/domain.hpp"
#include "dynamics/state/contact_archive.hpp"
#include "parallel/peers.hpp"

namespace carom::dynamics {

/// The processes that share a world.
///
/// A process moves its own balls, and keeps *ghosts* of those that its own could touch. Both sides of a
/// contact work out its force, as two patches do, so no force is ever sent and no sum changes its order.
class Decomposition : public parallel::Peers {
 public:
  /// Brings the balls of each clump, among some that have no contacts, to one process.
  virtual void unite_clumps(BallStore& /*balls*/) {}
  /// Before a migration.
  virtual void set_domain(const Domain& /*domain*/) {}
  /// Hands each ball, and the contacts that it owns, to the process in whose part of space it is. `work` is
  /// that of a ball in each block of kBallGrain slots, as far as it is known. Returns whether the balls need
  /// sorting.
  virtual bool migrate(BallStore& /*balls*/, ContactArchive& /*archive*/, std::span<const double> /*work*/) {
    return false;
  }
  /// Appends the ghosts within `skin`, and their contacts.
  virtual void add_ghosts(BallStore& /*balls*/, ContactArchive& /*archive*/, double /*skin*/) {}
  virtual void refresh_ghosts(BallStore& /*balls*/) {}
  /// The same again, with a message only to the neighbors. Nobody asks whether all have come this far, so a
  /// process must call this even if it has failed. It needs no memory.
  virtual void refresh_ghosts_unasked(BallStore& /*balls*/) {}
  /// As refresh_ghosts(), for a number in each slot.
  virtual void refresh_ghost_numbers(std::span<std::uint64_t> /*by_slot*/) {}
};

}  // namespace carom::dynamics
