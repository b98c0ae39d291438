#pragma once

#include "dynamics/step/contacts/batch_runner.hpp"
#include "dynamics/step/contacts/patch_loads.hpp"

namespace carom::dynamics {

/// One thread's work on one patch under a force law: which candidates are contacts, and the sum of their
/// loads on each ball. A ball adds its partners by ascending id, and then its walls.
class PatchForces {
 public:
  /// Begins with BatchRunner::start.
  BatchRunner& runner() { return runner_; }

  /// Takes a step, or replays one. The wall contacts have been found.
  void advance(const Setup& setup, const BallStore& balls, Patch& patch, PatchLoads& loads);
  void replay(const Setup& setup, const BallStore& balls, Patch& patch, PatchLoads& loads);

  /// After replay(): the balls whose load cannot be that of the latest step, since they or a partner are
  /// fresh, and those that have gained a contact in another way. Some are repeated, or of other patches.
  std::span<const Slot> beside_fresh() const { return beside_fresh_; }
  std::span<const Slot> newly_touched() const { return newly_touched_; }

 private:
  void run_all_pairs(const BallStore& balls, Patch& patch, PatchLoads& loads);
  template <class Note>
  void run_filtered_pairs(const Setup& setup, const BallStore& balls, Patch& patch, PatchLoads& loads,
                          const Note& note);
  template <class TakesLoad>
  void run_walls(Patch& patch, PatchLoads& loads, const TakesLoad& takes_load);

  BatchRunner runner_;
  parallel::Buffer<std::uint64_t> in_reach_;
  parallel::Buffer<std::uint32_t> picked_;
  std::vector<Slot> beside_fresh_, newly_touched_;
};

}  // namespace carom::dynamics
