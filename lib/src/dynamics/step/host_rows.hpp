#pragma once

#include <span>
#include <vector>

#include "dynamics/state/slot_index.hpp"

namespace carom::dynamics {

/// The balls that a host has named, row by row.
class HostRows {
 public:
  /// Throws Error for the first id that no ball has.
  HostRows(std::span<const Id> ids, const BallStore& balls, SlotIndex& index, const parallel::Team& team);

  std::span<const Slot> slots() const { return slots_; }

  /// `check(row, slot)` in parallel. Of those that throw, the first row's exception is the one that arrives.
  template <class Check>
  void check_each(const Check& check) const {
    team_.for_each_block(slots_.size(), kBallGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
      for (std::size_t row = begin; row < end; ++row) check(row, slots_[row]);
    });
  }

  /// `set(row, slot)`, with the effect of going through the rows in order. It cannot fail.
  template <class Set>
  void set_each(const Set& set) const {
    const auto set_block = [&](std::size_t begin, std::size_t end, std::size_t) {
      for (std::size_t row = begin; row < end; ++row) set(row, slots_[row]);
    };
    may_repeat_ ? set_block(0, slots_.size(), 0)
                : team_.for_each_block_without_fail(slots_.size(), kBallGrain, set_block);
  }

 private:
  const parallel::Team& team_;
  parallel::Buffer<Slot> slots_;
  bool may_repeat_ = false;
};

}  // namespace carom::dynamics
