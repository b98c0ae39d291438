#pragma once

#include "laws/impulse/solver.hpp"
#include "parallel/per_worker.hpp"

namespace carom::laws {

/// Moves hard balls before a drift, without changing their speed. An impulse comes at the end of a step, and
/// three things make up for that.
///
/// - A ball that rests on something has sunk, as if it had been falling. That is undone.
/// - A ball that nothing accelerates is put where it would be had it bounced in the middle of the step. On
///   average that is when it did, so a gas has the pressure of balls of the right size.
/// - Inelastic balls are pushed apart by some of their overlap.
class ImpulseShifts {
 public:
  ImpulseShifts(const Surfaces& surfaces, Vec3 gravity) : surfaces_(surfaces), gravity_(gravity) {}

  /// The second is done only if the balls have `met_midway`.
  void apply(const Collisions& previous, bool met_midway);

 private:
  /// Of one ball's contacts.
  struct Sums {
    Vec3 force;
    Vec3 apart;
    bool bears_load;
    bool has_any;
  };
  struct Shift {
    Slot slot;
    Vec3 by;
  };

  void add_up(const Collisions& previous, const dynamics::Patch& patch, std::vector<Sums>& sums) const;
  Vec3 shift_of(const Collisions& previous, Slot slot, const Sums& sums, bool met_midway) const;

  const Surfaces& surfaces_;
  Vec3 gravity_;
  parallel::PerWorker<std::vector<Sums>> sums_;
  /// By patch.
  std::vector<parallel::OwnLine<std::vector<Shift>>> shifts_;
};

}  // namespace carom::laws
