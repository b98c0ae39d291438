#pragma once

#include <bit>
#include <cassert>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "carom/contact_key.hpp"
#include "carom/pair.hpp"
#include "dynamics/state/ball_store.hpp"
#include "parallel/prefetch.hpp"
#include "walls/seams.hpp"

namespace carom::dynamics {

/// Candidates come in *words* of this many, with a bit for each.
inline constexpr std::size_t kWord = 64;

constexpr std::size_t words_for(std::size_t candidates) { return (candidates + kWord - 1) / kWord; }
/// `count` is from 1 to kWord.
constexpr std::uint64_t first_bits(std::size_t count) { return ~std::uint64_t{0} >> (kWord - count); }

template <class Visit>
void for_each_bit(std::uint64_t word, const Visit& visit) {
  for (; word != 0; word &= word - 1) visit(static_cast<std::size_t>(std::countr_zero(word)));
}

/// The numbers that a law keeps for one contact.
template <class Number>
struct HistoryOf {
  Number* first;
  std::size_t stride;

  Number& operator[](std::size_t k) const { return first[k * stride]; }
  Vec3 vector(std::size_t k) const { return {(*this)[k], (*this)[k + 1], (*this)[k + 2]}; }
  void set_vector(std::size_t k, Vec3 value) const {
    for (std::size_t axis = 0; axis < 3; ++axis) (*this)[k + axis] = value[axis];
  }
  template <class Numbers>
  void assign(const Numbers& numbers, std::size_t width) const {
    for (std::size_t k = 0; k < width; ++k) (*this)[k] = numbers[k];
  }
  void clear(std::size_t width) const {
    for (std::size_t k = 0; k < width; ++k) (*this)[k] = 0;
  }
};
using History = HistoryOf<double>;
using ConstHistory = HistoryOf<const double>;

/// Where a ball overlaps a wall.
struct WallContact {
  static constexpr std::size_t kMostWalls = 1U << 16;

  Vec3 normal;  ///< Of unit length, out of the wall.
  double depth;
  Vec3 velocity;  ///< Of the wall, there. Like the other vectors, it loads as a row of four.
  Slot slot;
  std::uint32_t wall;
  Vec3 spin;
  std::uint32_t spot;
  /// Whether it has only just been found, and has had no force yet.
  bool is_new;
  /// Whether it has history, and the host has moved its ball since it was found.
  bool is_in_doubt = false;
  /// In the step before, or for a new contact the same as `normal`.
  Vec3 earlier_normal;
  Vec3 center;  ///< The image of the ball's center that the wall sees.
  /// On the ball, in the latest step.
  Load load;
  walls::SeamShare share;
  /// How the wall gives way there: the inverse of a mass.
  double mobility;

  /// Ascends along a patch's list. Spots are two degrees apart, so they too are fewer than 2^16.
  std::uint64_t rank() const { return std::uint64_t{slot} << 32 | wall << 16 | spot; }
};

inline ContactKey key_of(Pair pair, const BallStore& balls) {
  return {balls.id[pair.i], false, balls.id[pair.j]};
}

inline ContactKey key_of(const WallContact& contact, const BallStore& balls) {
  return {balls.id[contact.slot], true, contact.wall, contact.spot};
}

/// The memory of some patches' pairs.
struct PairStorage {
  parallel::Buffer<Pair> candidates;
  parallel::Buffer<std::uint64_t> live;
  parallel::Buffer<double> history;
};

/// A run of slots, which are close in space, and everything that their balls may touch.
///
/// A pair that joins two patches is in both, and each works out the same force for it. That repeats a fifth
/// of the work, and in return a task writes only to its own balls, in its own cache, and needs no atomics.
struct alignas(parallel::kCacheLine) Patch {
  Slot begin = 0;
  Slot end = 0;
  /// Pairs of slots with the lower id first, ascending by those ids. So each ball meets its partners by
  /// ascending id, whatever the slots, skin and threads. The last is repeated to the end of its word.
  std::span<Pair> candidates;
  /// A bit for each candidate that is a contact.
  std::span<std::uint64_t> live;
  std::size_t live_count = 0;
  /// For each word: `history_width` columns of kWord numbers. It stays in place from one rebuild to the next,
  /// and is zero for a candidate that is no contact.
  double* pair_history = nullptr;
  std::size_t history_width = 0;
  /// Null while those lie in the storage that all patches share.
  std::unique_ptr<PairStorage> own_storage;

  /// After find_halo(): nearly all of the other patches' slots among the candidates, for fetching them early.
  std::vector<Slot> halo;
  bool knows_halo = false;

  /// By slot, wall and spot.
  parallel::Buffer<WallContact> wall_contacts;
  /// A row for each.
  parallel::Buffer<double> wall_history;
  /// The deepest of them, as a share of its ball's radius.
  double deepest_in_wall = 0;

  /// Whether the contacts, and the balls' loads, may have been outdated by a change between steps.
  bool needs_contacts = true;
  bool needs_loads = true;

  std::size_t size() const { return end - begin; }
  bool holds(Slot slot) const { return slot - begin < end - begin; }

  /// Contacts are numbered: a pair as its candidate, and the wall contacts after all candidates.
  std::size_t contact_end() const { return candidates.size() + wall_contacts.size(); }
  bool is_wall(std::size_t contact) const { return contact >= candidates.size(); }
  bool is_live(std::size_t candidate) const {
    return (live[candidate / kWord] >> candidate % kWord & 1) != 0;
  }
  WallContact& wall_contact(std::size_t contact) { return wall_contacts[contact - candidates.size()]; }
  const WallContact& wall_contact(std::size_t contact) const {
    return wall_contacts[contact - candidates.size()];
  }
  /// Against a wall, the ball's slot twice.
  Pair slots(std::size_t contact) const {
    return is_wall(contact) ? Pair{wall_contact(contact).slot, wall_contact(contact).slot}
                            : candidates[contact];
  }
  ContactKey key(std::size_t contact, const BallStore& balls) const {
    return is_wall(contact) ? key_of(wall_contact(contact), balls) : key_of(candidates[contact], balls);
  }

  double* history_of_word(std::size_t word) const { return pair_history + word * kWord * history_width; }
  History history(std::size_t contact) {
    assert(contact < contact_end());
    if (is_wall(contact)) return {wall_history.data() + (contact - candidates.size()) * history_width, 1};
    return {history_of_word(contact / kWord) + contact % kWord, kWord};
  }
  ConstHistory history(std::size_t contact) const {
    const History numbers = const_cast<Patch*>(this)->history(contact);
    return {numbers.first, numbers.stride};
  }

  /// Makes these the contacts among a word of candidates, and forgets those that end.
  void set_live(std::size_t word, std::uint64_t bits) {
    for_each_bit(live[word] & ~bits,
                 [&](std::size_t bit) { History{history_of_word(word) + bit, kWord}.clear(history_width); });
    live_count += std::popcount(bits) - std::popcount(live[word]);
    live[word] = bits;
  }
  void make_live(std::size_t candidate) {
    set_live(candidate / kWord, live[candidate / kWord] | std::uint64_t{1} << candidate % kWord);
  }
  void count_live() {
    live_count = 0;
    for (const std::uint64_t word : live) live_count += std::popcount(word);
  }

  /// `is_gone(contact)` is asked in order, and by the number that each had before.
  template <class IsGone>
  void erase_wall_contacts(const IsGone& is_gone) {
    std::size_t kept = candidates.size();
    for (std::size_t contact = kept; contact < contact_end(); ++contact) {
      if (is_gone(contact) || kept++ == contact) continue;
      wall_contact(kept - 1) = wall_contact(contact);
      history(kept - 1).assign(history(contact), history_width);
    }
    if (kept == contact_end()) return;
    wall_contacts.resize(kept - candidates.size());
    wall_history.resize(wall_contacts.size() * history_width);
  }

  void find_halo();

  /// True in exactly one of the patches that have the contact.
  bool owns(std::size_t contact) const { return is_wall(contact) || holds(candidates[contact].i); }

  template <class Visit>
  void for_each_live_pair(const Visit& visit) const {
    for (std::size_t word = 0; word < live.size(); ++word)
      for_each_bit(live[word], [&](std::size_t bit) { visit(word * kWord + bit); });
  }

  template <class Visit>
  void for_each_contact(const Visit& visit) const {
    for_each_live_pair(visit);
    for (std::size_t contact = candidates.size(); contact < contact_end(); ++contact) visit(contact);
  }

  /// Whether its contacts outnumber its balls, and so ask for nearly all of them.
  bool is_dense() const { return live_count > size(); }

  /// Calls `visit(slot)` for each of its balls that has a contact, and may do so again or for other balls.
  template <class Visit>
  void for_each_ball_in_contact(const Visit& visit) const {
    if (is_dense()) {
      for (Slot slot = begin; slot < end; ++slot) visit(slot);
      return;
    }
    for_each_contact([&](std::size_t contact) {
      visit(slots(contact).i);
      visit(slots(contact).j);
    });
  }

  std::size_t owned_pair_count() const {
    std::size_t count = 0;
    for_each_live_pair([&](std::size_t contact) { count += holds(candidates[contact].i) ? 1 : 0; });
    return count;
  }
};

struct ContactPlace {
  const Patch* patch;
  std::size_t contact;
};

/// Whether all that is said above holds. It is slow, and is for assertions.
bool is_sound(const Patch& patch, const BallStore& balls);

}  // namespace carom::dynamics
