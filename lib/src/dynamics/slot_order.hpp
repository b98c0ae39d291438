#pragma once

#include <cstdint>
#include <span>

#include "dynamics/ball_store.hpp"

namespace carom::dynamics {

/// Sorts slots, in parallel and in linear time. Each result is valid until the next call.
class SlotOrder {
 public:
  std::span<const Slot> by_id(const BallStore& balls, const parallel::Team& team);

  /// Along a Morton curve through cells of `cell_width`, so that neighbors in space are close in memory.
  std::span<const Slot> by_position(const BallStore& balls, double cell_width, const parallel::Team& team);

 private:
  template <class KeyOf>
  std::span<const Slot> sort(std::size_t count, const KeyOf& key_of, const parallel::Team& team);
  void sort_by_digit(int shift, const parallel::Team& team);

  parallel::Buffer<std::uint64_t> keys_, spare_keys_;
  parallel::Buffer<Slot> slots_, spare_slots_;
  parallel::Buffer<Slot> places_;
};

}  // namespace carom::dynamics
