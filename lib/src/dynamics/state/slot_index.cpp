#include "dynamics/state/slot_index.hpp"

#include <algorithm>
#include <numeric>

namespace carom::dynamics {

void SlotIndex::update(const BallStore& balls, const parallel::Team& team) {
  const bool has_many_new = balls.id.size() > indexed_slots_ + std::max(kBallGrain, indexed_slots_ / 64);
  if (!has_many_new && extend(balls)) return;
  indexed_slots_ = 0;
  by_id_ = balls.slots_by_id(team);
  finish(balls);
}

void SlotIndex::update_in_place(const BallStore& balls) {
  if (extend(balls)) return;
  by_id_.reset(balls.id.size());
  std::iota(by_id_.begin(), by_id_.end(), 0);
  by_id_.resize(
      std::remove_if(by_id_.begin(), by_id_.end(), [&](Slot slot) { return balls.is_vacant(slot); }) -
      by_id_.begin());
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
    if (by_id_.empty() || id_in(slot) > id_in(by_id_[by_id_.size() - 1])) {
      by_id_.push_back(slot);
      continue;
    }
    if (++insertions > kMostInsertions) break;
    // A ball that has gone may have left its id to this one.
    const auto place = std::ranges::lower_bound(by_id_, id_in(slot), {}, id_in) - by_id_.begin();
    if (id_in(by_id_[place]) != id_in(slot)) {
      by_id_.push_back(slot);
      std::rotate(by_id_.begin() + place, by_id_.end() - 1, by_id_.end());
    } else if (!balls.is_vacant(slot)) {
      by_id_[place] = slot;
    }
  }
  indexed_slots_ = 0;
  return false;
}

void SlotIndex::finish(const BallStore& balls) {
  indexed_slots_ = balls.id.size();
  arrangement_ = balls.arrangement;
}

std::optional<Slot> SlotIndex::find(Id id, const BallStore& balls, std::size_t& place) const {
  if (by_id_.empty()) return std::nullopt;
  const auto id_in = [&](Slot slot) { return balls.id[slot]; };
  const auto is_at = [&](std::size_t guess) { return guess < by_id_.size() && id_in(by_id_[guess]) == id; };
  if (!is_at(place)) {
    // Most worlds number their balls without gaps.
    const Id guess = id - id_in(by_id_[0]);
    place = is_at(guess) ? guess : std::ranges::lower_bound(by_id_, id, {}, id_in) - by_id_.begin();
    if (!is_at(place)) return std::nullopt;
  }
  const Slot slot = by_id_[place++];
  return balls.vacancies > 0 && balls.is_vacant(slot) ? std::nullopt : std::optional(slot);
}

}  // namespace carom::dynamics
