#include "dynamics/state/slot_index.hpp"

#include <algorithm>
#include <numeric>

#include "parallel/key_sort.hpp"

namespace carom::dynamics {

void SlotIndex::update(const BallStore& balls, const parallel::Team& team) {
  if (extend(balls)) return;
  parallel::KeySort sorter;
  const auto slots = sorter.order(balls.id.size(), [&](std::size_t slot) { return balls.id[slot]; }, team);
  by_id_.assign(slots.begin(), slots.end());
  finish(balls);
}

void SlotIndex::update_in_place(const BallStore& balls) {
  if (extend(balls)) return;
  by_id_.resize(balls.id.size());
  std::iota(by_id_.begin(), by_id_.end(), 0);
  std::ranges::sort(by_id_, {}, [&](Slot slot) { return balls.id[slot]; });
  finish(balls);
}

/// Takes in the new slots. False if sorting all anew is needed, or is cheaper.
bool SlotIndex::extend(const BallStore& balls) {
  constexpr std::size_t kMostInsertions = 64;
  const auto id_in = [&](Slot slot) { return balls.id[slot]; };
  std::size_t insertions = 0;
  for (; arrangement_ == balls.arrangement && indexed_slots_ > 0; ++indexed_slots_) {
    if (indexed_slots_ == balls.id.size()) return true;
    const auto slot = static_cast<Slot>(indexed_slots_);
    if (by_id_.empty() || id_in(slot) > id_in(by_id_.back())) {
      by_id_.push_back(slot);
      continue;
    }
    if (++insertions > kMostInsertions) break;
    // A ball that has gone may have left its id to this one.
    const auto place = std::ranges::lower_bound(by_id_, id_in(slot), {}, id_in);
    if (id_in(*place) != id_in(slot)) {
      by_id_.insert(place, slot);
    } else if (!balls.is_vacant(slot)) {
      *place = slot;
    }
  }
  indexed_slots_ = 0;
  return false;
}

void SlotIndex::finish(const BallStore& balls) {
  if (balls.vacancies > 0) std::erase_if(by_id_, [&](Slot slot) { return balls.is_vacant(slot); });
  indexed_slots_ = balls.id.size();
  arrangement_ = balls.arrangement;
}

std::optional<Slot> SlotIndex::find(Id id, const BallStore& balls, std::size_t& place) const {
  if (by_id_.empty()) return std::nullopt;
  const auto id_in = [&](Slot slot) { return balls.id[slot]; };
  const auto is_at = [&](std::size_t guess) { return guess < by_id_.size() && id_in(by_id_[guess]) == id; };
  if (!is_at(place)) {
    // Most worlds number their balls without gaps.
    const Id guess = id - id_in(by_id_.front());
    place = is_at(guess) ? guess : std::ranges::lower_bound(by_id_, id, {}, id_in) - by_id_.begin();
    if (!is_at(place)) return std::nullopt;
  }
  const Slot slot = by_id_[place++];
  return balls.vacancies > 0 && balls.is_vacant(slot) ? std::nullopt : std::optional(slot);
}

}  // namespace carom::dynamics
