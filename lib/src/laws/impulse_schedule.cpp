#include "laws/impulse_schedule.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "numeric/mix.hpp"

namespace carom::laws {

void ImpulseSchedule::plan(const Collisions& step) {
  collect(step.contacts(), step.team);
  sort_by_hash(step.contacts(), step.team);
  rounds_.reset(entries_.size());
  sort_into_rounds(
      step.ranks.is_alone() ? find_rounds(step.balls) : find_rounds_together(step.balls, step.ranks),
      step.team);
}

void ImpulseSchedule::collect(const ContactSet& contacts, const parallel::Team& team) {
  const auto is_ours = [own = contacts.balls.size()](const Patch& patch, std::size_t contact) {
    return patch.owns(contact) || patch.candidates[contact].i >= own;
  };
  contacts.list(
      team, is_ours, [&](std::size_t count) { entries_.reset(count); },
      [&](std::size_t k, std::size_t index, std::size_t contact) {
        const Pair pair = contacts.patches[index].slots(contact);
        entries_[k] = {pair.i, pair.j, static_cast<std::uint32_t>(index),
                       static_cast<std::uint32_t>(contact)};
      });
}

/// Thirty bits of hash take three passes to sort. The few ties go by key.
void ImpulseSchedule::sort_by_hash(const ContactSet& contacts, const parallel::Team& team) {
  const auto key = [&](const Entry& entry) {
    return contacts.patches[entry.patch].key(entry.contact, contacts.balls);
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

std::size_t ImpulseSchedule::find_rounds(const BallStore& balls) {
  next_round_of_ball_.assign(balls.size(), 0);
  std::uint32_t count = 0;
  for (std::size_t k = 0; k < entries_.size(); ++k) {
    const auto [a, b, patch, contact] = entries_[k];
    const std::uint32_t round = rounds_[k] = std::max(next_round_of_ball_[a], next_round_of_ball_[b]);
    // A frozen ball is only read, so its contacts need not wait for each other.
    for (const Slot slot : {a, b}) next_round_of_ball_[slot] = balls.motion[slot].frozen != 0 ? 0 : round + 1;
    count = std::max(count, round + 1);
  }
  return count;
}

/// Only its own process knows all of a ball's contacts, so in each round it tells the others whom the ball
/// meets next.
std::size_t ImpulseSchedule::find_rounds_together(const BallStore& balls, Decomposition& ranks) {
  std::vector<std::uint32_t> waiting(entries_.size());
  std::iota(waiting.begin(), waiting.end(), 0);
  std::vector<std::uint32_t> next_entry(balls.id.size());
  std::vector<Id> next_partner(balls.id.size());
  std::uint32_t round = 0;
  for (; ranks.total(waiting.size()) > 0; ++round) {
    for (std::size_t place = waiting.size(); place-- > 0;) {
      const auto [a, b, patch, contact] = entries_[waiting[place]];
      next_entry[a] = next_entry[b] = waiting[place];
      next_partner[a] = balls.id[b];
      next_partner[b] = balls.id[a];
    }
    ranks.refresh_ghost_numbers(next_partner);
    std::erase_if(waiting, [&](std::uint32_t k) {
      const auto is_ready = [&](Slot slot, Slot other) {
        return balls.motion[slot].frozen != 0 ||
               (next_entry[slot] == k && next_partner[slot] == balls.id[other]);
      };
      rounds_[k] = round;
      return is_ready(entries_[k].a, entries_[k].b) && is_ready(entries_[k].b, entries_[k].a);
    });
  }
  return round;
}

void ImpulseSchedule::sort_into_rounds(std::size_t count, const parallel::Team& team) {
  round_starts_.assign(count + 1, 0);
  for (const std::uint32_t round : rounds_) ++round_starts_[round + 1];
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

}  // namespace carom::laws
