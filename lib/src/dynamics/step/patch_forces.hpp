#pragma once

#include "dynamics/step/batch_runner.hpp"
#include "dynamics/step/load_sums.hpp"

namespace carom::dynamics {

/// One thread's work on one patch under a force law: which candidates are contacts, and the sum of their
/// loads on each ball. A ball adds its partners by ascending id, and then its walls.
class PatchForces {
 public:
  /// Begins with BatchRunner::start.
  BatchRunner& runner() { return runner_; }

  /// Takes a step, or replays one. The wall contacts have been found.
  void advance(const Setup& setup, const BallStore& balls, Patch& patch);
  void replay(const Setup& setup, const BallStore& balls, Patch& patch);

  void clear_sums(const Patch& patch);

  /// One for each of the patch's balls.
  std::span<LoadSum> sums() { return {sums_.data(), sums_.size() - 1}; }
  /// After replay(): the balls whose load cannot be that of the latest step, since they or a partner are
  /// fresh, and those that have gained a contact in another way. Some are repeated, or of other patches.
  std::span<const Slot> beside_fresh() const { return beside_fresh_; }
  std::span<const Slot> newly_touched() const { return newly_touched_; }

 private:
  template <class Keep>
  void run_filtered_pairs(const Setup& setup, const BallStore& balls, Patch& patch, const Keep& keep);
  template <class Keep>
  void run_walls(Patch& patch, const Keep& keep);

  BatchRunner runner_;
  parallel::Buffer<LoadSum> sums_;
  parallel::Buffer<std::uint64_t> in_reach_;
  std::vector<Slot> beside_fresh_, newly_touched_;
};

}  // namespace carom::dynamics
