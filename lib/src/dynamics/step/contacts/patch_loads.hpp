#pragma once

#include <span>

#include "laws/contact_batch.hpp"

namespace carom::dynamics {

/// The live contacts of a batch whose force or torque is too large to compute with.
std::uint64_t blown_up(const laws::LawBatch& batch);

/// One thread's sums of the loads on one patch's balls, which stay in its cache.
class PatchLoads {
 public:
  /// It loads as two rows of four.
  struct alignas(64) Sum {
    double padding;
    Load load;
    double terms;
  };

  /// Starts from zero. If `is_sparse`, it keeps track of the balls that get anything, and spares the others.
  void start(const Patch& patch, bool is_sparse);

  /// A batch's live contacts, in order. `pairs` fill a whole word.
  void add(const laws::LawBatch& batch, const Pair* pairs);
  void add(Slot slot, const Load& load) {
    Sum& sum = sums_[slot - begin_];
    sum = {0, {sum.load.force + load.force, sum.load.torque + load.torque}, sum.terms + 1};
    mark(slot - begin_);
  }
  /// The host's, one for each ball.
  void add(std::span<const Load> loads);

  std::uint32_t terms(Slot slot) const { return static_cast<std::uint32_t>(sums_[slot - begin_].terms); }
  const Load& load(Slot slot) const { return sums_[slot - begin_].load; }

  /// Gives all to the balls, and returns a bound on their forces.
  double finish(BallStore& balls);

 private:
  void mark(std::size_t place) { loaded_[place / kWord] |= std::uint64_t{1} << place % kWord; }

  Slot begin_ = 0;
  Slot size_ = 0;
  bool is_sparse_ = false;
  /// The one after the last takes what belongs to other patches.
  parallel::Buffer<Sum> sums_;
  /// A bit for each sum that may not be zero.
  parallel::Buffer<std::uint64_t> loaded_;
  /// Whether finish() has left all sums zero.
  bool is_clear_ = false;
};

}  // namespace carom::dynamics
