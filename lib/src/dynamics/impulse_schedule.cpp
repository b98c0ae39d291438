#include "dynamics/impulse_schedule.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "geometry/mix.hpp"

namespace carom::dynamics {

void ImpulseSchedule::plan(const Touching& touching, const parallel::Team& team) {
  collect(touching, team);
  sort_by_hash(touching, team);
  sort_into_rounds(touching.balls, team);
}

void ImpulseSchedule::collect(const Touching& touching, const parallel::Team& team) {
  touching.list_owned(
      team, [&](std::size_t count) { entries_.reset(count); },
      [&](std::size_t k, std::size_t index, std::size_t contact) {
        const Patch& patch = touching.patches[index];
        const Pair pair = patch.is_wall(contact)
                              ? Pair{patch.wall_contact(contact).slot, patch.wall_contact(contact).slot}
                              : patch.pair(contact);
        entries_[k] = {pair.i, pair.j, static_cast<std::uint32_t>(index),
                       static_cast<std::uint32_t>(contact)};
      });
}

/// Thirty bits of hash take three passes to sort. The few ties go by key.
void ImpulseSchedule::sort_by_hash(const Touching& touching, const parallel::Team& team) {
  const auto key = [&](const Entry& entry) {
    return touching.patches[entry.patch].key(entry.contact, touching.balls);
  };
  hashes_.reset(entries_.size());
  const auto hash = [&](std::size_t k) {
    const ContactKey ids = key(entries_[k]);
    return hashes_[k] =
               static_cast<std::uint32_t>(mix(mix(ids.a) + 2 * ids.b + (ids.with_wall ? 1 : 0)) >> 34);
  };
  const std::span<const std::uint32_t> order = sorter_.order(entries_.size(), hash, team);
  reorder(order, team);
  for (std::size_t first = 0, last = 0; first < order.size(); first = last) {
    while (last < order.size() && hashes_[order[last]] == hashes_[order[first]]) ++last;
    if (last - first > 1) std::ranges::sort(&entries_[first], &entries_[last], {}, key);
  }
}

void ImpulseSchedule::sort_into_rounds(const BallStore& balls, const parallel::Team& team) {
  next_round_of_ball_.assign(balls.size(), 0);
  round_starts_.assign(1, 0);
  rounds_.reset(entries_.size());
  for (std::size_t k = 0; k < entries_.size(); ++k) {
    const auto [a, b, patch, contact] = entries_[k];
    const std::uint32_t round = rounds_[k] = std::max(next_round_of_ball_[a], next_round_of_ball_[b]);
    // A frozen ball is only read, so its contacts need not wait for each other.
    for (const Slot slot : {a, b}) next_round_of_ball_[slot] = balls.motion[slot].frozen != 0 ? 0 : round + 1;
    if (round + 1 == round_starts_.size()) round_starts_.push_back(0);
    ++round_starts_[round + 1];
  }
  std::partial_sum(round_starts_.begin(), round_starts_.end(), round_starts_.begin());
  reorder(sorter_.order(entries_.size(), [&](std::size_t k) { return rounds_[k]; }, team), team);
}

void ImpulseSchedule::reorder(std::span<const std::uint32_t> order, const parallel::Team& team) {
  spare_.reset(order.size());
  team.for_each_block(order.size(), 8 * kBallGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t k = begin; k < end; ++k) spare_[k] = entries_[order[k]];
  });
  std::swap(entries_, spare_);
}

}  // namespace carom::dynamics
