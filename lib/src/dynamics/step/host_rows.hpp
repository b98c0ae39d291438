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

  /// `set(row, slot)` in parallel, for the last row of each ball. It cannot fail.
  template <class Set>
  void set_each(const Set& set) const {
    const bool has_all = last_rows_.empty();
    team_.for_each_block_without_fail(has_all ? slots_.size() : last_rows_.size(), kBallGrain,
                                      [&](std::size_t begin, std::size_t end, std::size_t) {
                                        for (std::size_t k = begin; k < end; ++k) {
                                          const std::size_t row = has_all ? k : last_rows_[k];
                                          set(row, slots_[row]);
                                        }
                                      });
  }

  /// How many balls they are.
  std::size_t ball_count() const { return last_rows_.empty() ? slots_.size() : last_rows_.size(); }

 private:
  void find_last_rows();

  const parallel::Team& team_;
  parallel::Buffer<Slot> slots_;
  /// Empty if the order of the rows shows that no ball comes twice.
  parallel::Buffer<std::uint32_t> last_rows_;
};

}  // namespace carom::dynamics
