#pragma once

#include <optional>

#include "dynamics/state/ball_store.hpp"

namespace carom::dynamics {

/// Finds a ball's slot by its id. It is sorted anew only when balls have changed their slots.
class SlotIndex {
 public:
  /// Call before find(), whenever the balls may have changed.
  void update(const BallStore& balls, const parallel::Team& team);
  /// The same with the ghosts, several times slower and in a sixth of the memory.
  void update_in_place(const BallStore& balls);

  bool is_up_to_date(const BallStore& balls) const {
    return arrangement_ == balls.arrangement && indexed_slots_ == balls.id.size() && balls.ghosts == 0;
  }
  /// It may have slots that have been vacated since.
  std::span<const Slot> by_id() const { return by_id_; }

  /// `place` is where the search begins, and is left after the id, so that ascending ids need no search.
  std::optional<Slot> find(Id id, const BallStore& balls, std::size_t& place) const;

 private:
  bool extend(const BallStore& balls);
  void finish(const BallStore& balls);

  parallel::Buffer<Slot> by_id_;
  std::size_t indexed_slots_ = 0;
  std::uint64_t arrangement_ = 0;
};

}  // namespace carom::dynamics
