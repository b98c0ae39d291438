#include "laws/impulse/schedule.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "numeric/random.hpp"
#include "parallel/arrays.hpp"
#include "parallel/merge_blocks.hpp"

namespace carom::laws {
namespace {

using dynamics::Patch;
using dynamics::Slot;

constexpr std::uint64_t kNeverNext = ~std::uint64_t{0};

/// g++ would make a branch of the conditional.
template <class T>
T* either(bool is_first, T* first, T* second) {
  return std::array{second, first}[is_first ? 1 : 0];
}

/// Whether this is the copy of a pair that the process works out.
bool is_solved(const Patch& patch, std::size_t contact, const dynamics::BallStore& balls) {
  return patch.owns(contact) || patch.candidates[contact].i >= balls.size();
}

struct Counts {
  std::size_t contacts = 0;
  std::size_t candidates = 0;
  std::size_t most_on_walls = 0;

  void add(const Counts& other) {
    contacts += other.contacts;
    candidates += other.candidates;
    most_on_walls = std::max(most_on_walls, other.most_on_walls);
  }
};

}  // namespace

void ImpulseSchedule::Turns::make_room() {
  std::partial_sum(patch_starts.begin(), patch_starts.end(), patch_starts.begin());
  round_of_entry.reset(patch_starts.back());
  place_of_entry.reset(patch_starts.back());
}

void ImpulseSchedule::Turns::sort(std::size_t rounds, const parallel::Team& team) {
  const auto round_of = [&](std::size_t entry) { return round_of_entry[entry]; };
  order = sorter.order(round_of_entry.size(), round_of, team);
  parallel::for_each_row(order.size(), team,
                         [&](std::size_t k) { place_of_entry[order[k]] = static_cast<std::uint32_t>(k); });
  ends.resize(rounds);
  for (std::size_t round = 0; round < rounds; ++round)
    ends[round] = std::ranges::upper_bound(order, round, {}, round_of) - order.begin();
}

void ImpulseSchedule::plan(const Collisions& step) {
  Counts own;
  for (const Patch& patch : step.patches) own.add({patch.live_count, patch.candidates.size()});
  const Counts all = step.ranks.merged(own);
  const bool is_dense = 2 * all.contacts > all.candidates;
  if (!is_dense || list_version_ != step.list_version) {
    list_version_.reset();
    collect_pairs(step, is_dense);
    pairs_.sort(find_rounds(step), step.team);
    if (is_dense) list_version_ = step.list_version;
  }
  plan_walls(step);
  rounds_.starts.assign(1, 0);
  rounds_.starts.insert(rounds_.starts.end(), pairs_.ends.begin(), pairs_.ends.end());
  for (const std::size_t end : walls_.ends) rounds_.starts.push_back(pairs_.order.size() + end);
}

void ImpulseSchedule::collect_pairs(const Collisions& step, bool takes_all) {
  const dynamics::BallStore& balls = step.balls;
  const auto for_each_pair = [&](const Patch& patch, const auto& visit) {
    if (!takes_all) return patch.for_each_live_pair(visit);
    for (std::size_t contact = 0; contact < patch.candidates.size(); ++contact) visit(contact);
  };
  by_patch_.resize(step.patches.size());
  for (auto& next : next_) next.reset(balls.id.size());
  step.team.for_each_block(step.patches.size(), 1, [&](std::size_t index, std::size_t, std::size_t) {
    const Patch& patch = step.patches[index];
    PatchPairs& own = by_patch_[index];
    own.solved.clear();
    own.waiting.clear();
    own.copies.clear();
    own.knows_places_of_copies = false;
    const auto is_frozen = [&](Slot slot) {
      return balls.may_have_frozen && balls.motion[slot].frozen != 0 && !balls.is_vacant(slot);
    };
    for_each_pair(patch, [&](std::size_t contact) {
      const auto [a, b] = patch.candidates[contact];
      const bool solves = is_solved(patch, contact, balls);
      own.waiting.push_back({mix(mix(balls.id[a]) + balls.id[b]), is_frozen(a) ? b : a, is_frozen(b) ? a : b,
                             solves ? static_cast<std::uint32_t>(own.solved.size()) : kCopy});
      const auto number = static_cast<std::uint32_t>(contact);
      solves ? own.solved.push_back(number) : own.copies.push_back({number, 0});
    });
    advance(patch, index, kCopy);
  });
  pairs_.patch_starts.assign(1, 0);
  for (const PatchPairs& own : by_patch_) pairs_.patch_starts.push_back(own.solved.size());
  pairs_.make_room();
}

std::span<const ImpulseSchedule::Copy> ImpulseSchedule::copies_in(const Collisions& step, std::size_t index) {
  PatchPairs& own = by_patch_[index];
  if (std::exchange(own.knows_places_of_copies, true)) return own.copies;
  const auto ids_of = [&](Pair pair) { return std::pair(step.balls.id[pair.i], step.balls.id[pair.j]); };
  for (Copy& copy : own.copies) {
    const Pair pair = step.patches[index].candidates[copy.contact];
    const auto owner = std::ranges::upper_bound(step.patches, pair.i, {}, &Patch::end);
    const std::size_t number = owner - step.patches.begin();
    const parallel::Buffer<std::uint32_t>& solved = by_patch_[number].solved;
    const auto* const entry = std::ranges::lower_bound(
        solved, ids_of(pair), {}, [&](std::uint32_t contact) { return ids_of(owner->candidates[contact]); });
    copy.place = pairs_.place_of_entry[pairs_.patch_starts[number] + (entry - solved.begin())];
  }
  return own.copies;
}

/// A ball takes its walls one in each round.
void ImpulseSchedule::plan_walls(const Collisions& step) {
  walls_.patch_starts.assign(1, 0);
  for (const Patch& patch : step.patches) walls_.patch_starts.push_back(patch.wall_contacts.size());
  walls_.make_room();
  wall_contacts_.reset(walls_.round_of_entry.size());
  const std::size_t patches = wall_contacts_.empty() ? 0 : step.patches.size();
  const Counts own = parallel::merge_blocks(patches, 1, step.team, [&](std::size_t index, std::size_t) {
    const Patch& patch = step.patches[index];
    Counts counts;
    std::uint32_t round = 0;
    for (std::size_t k = 0; k < patch.wall_contacts.size(); ++k) {
      round = k > 0 && patch.wall_contacts[k - 1].slot == patch.wall_contacts[k].slot ? round + 1 : 0;
      const std::size_t entry = walls_.patch_starts[index] + k;
      wall_contacts_[entry] = static_cast<std::uint32_t>(patch.candidates.size() + k);
      walls_.round_of_entry[entry] = round;
      counts.add({.most_on_walls = round + 1});
    }
    return counts;
  });
  walls_.sort(step.ranks.merged(own).most_on_walls, step.team);
}

/// A patch has all the contacts of its balls, so it can tell which comes next at each.
std::size_t ImpulseSchedule::find_rounds(const Collisions& step) {
  // A few long chains, such as the contacts of a boulder, would take many passes.
  constexpr std::size_t kFewContacts = 192;
  constexpr std::uint32_t kManyRounds = 32;
  for (std::uint32_t round = 0;; ++round) {
    std::size_t rest = 0;
    for (const PatchPairs& own : by_patch_) rest += own.waiting.size();
    if (!step.ranks.any(rest > 0)) return round;
    if (step.ranks.is_alone() && (rest <= kFewContacts || round == kManyRounds))
      return finish_in_order(round);
    step.ranks.refresh_ghost_numbers(next_[round % 2]);
    step.team.for_each_block(step.patches.size(), 1, [&](std::size_t index, std::size_t, std::size_t) {
      advance(step.patches[index], index, round);
    });
  }
}

/// Gives this round to the contacts that are next at both their balls, and finds who is next after them.
/// kCopy stands for the round before the first.
void ImpulseSchedule::advance(const Patch& patch, std::size_t index, std::uint32_t round) {
  parallel::Buffer<Waiting>& waiting = by_patch_[index].waiting;
  if (waiting.empty()) return;
  const std::uint64_t* const now = next_[round % 2].data();
  std::uint64_t* const next = next_[(round + 1) % 2].data();
  // Without a branch, since none could be foreseen. What is not wanted is written to these.
  std::uint64_t of_other_patch = 0;
  std::uint32_t of_copy = 0;
  const auto next_at = [&](Slot slot) -> std::uint64_t& {
    return *either(patch.holds(slot), next + slot, &of_other_patch);
  };
  if (16 * waiting.size() > patch.size()) {
    std::fill(next + patch.begin, next + patch.end, kNeverNext);
  } else {
    for (const Waiting& contact : waiting) next_at(contact.a) = next_at(contact.b) = kNeverNext;
  }
  std::uint32_t* const rounds = round == kCopy ? nullptr : &pairs_.round_of_entry[pairs_.patch_starts[index]];
  std::size_t kept = 0;
  for (const Waiting contact : waiting) {
    const bool waits =
        round == kCopy || ((now[contact.a] ^ contact.priority) | (now[contact.b] ^ contact.priority)) != 0;
    if (rounds != nullptr)
      *either(contact.entry != kCopy, rounds + (contact.entry == kCopy ? 0 : contact.entry), &of_copy) =
          round;
    waiting[kept] = contact;
    kept += waits ? 1 : 0;
    const std::uint64_t priority = contact.priority | (std::uint64_t{waits} - 1);
    for (const Slot slot : {contact.a, contact.b}) {
      std::uint64_t& first = next_at(slot);
      first = std::min(first, priority);
    }
  }
  waiting.resize(kept);
}

/// Gives the same rounds as more passes would.
std::size_t ImpulseSchedule::finish_in_order(std::uint32_t first_round) {
  std::vector<Waiting> rest;
  for (std::size_t index = 0; index < by_patch_.size(); ++index) {
    for (const auto [priority, a, b, entry] : by_patch_[index].waiting) {
      if (entry != kCopy)
        rest.push_back({priority, a, b, static_cast<std::uint32_t>(pairs_.patch_starts[index] + entry)});
    }
  }
  std::ranges::sort(rest, {}, &Waiting::priority);
  parallel::Buffer<std::uint64_t>& free_from = next_[0];
  for (const Waiting& contact : rest) free_from[contact.a] = free_from[contact.b] = first_round;
  std::size_t count = first_round;
  for (const Waiting& contact : rest) {
    const std::uint64_t round = std::max(free_from[contact.a], free_from[contact.b]);
    pairs_.round_of_entry[contact.entry] = static_cast<std::uint32_t>(round);
    free_from[contact.a] = free_from[contact.b] = round + 1;
    count = std::max<std::size_t>(count, round + 1);
  }
  return count;
}

}  // namespace carom::laws
