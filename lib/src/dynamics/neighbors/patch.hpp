#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "carom/contact_key.hpp"
#include "carom/pair.hpp"
#include "dynamics/state/ball_store.hpp"
#include "geometry/periodic_cell.hpp"
#include "geometry/separation.hpp"

namespace carom::dynamics {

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
  /// In the step before, or for a new contact the same as `normal`.
  Vec3 earlier_normal;
  Vec3 center;  ///< The image of the ball's center that the wall sees.

  /// Ascends along a patch's list. Spots are two degrees apart, so they too are fewer than 2^16.
  std::uint64_t rank() const { return std::uint64_t{slot} << 32 | wall << 16 | spot; }
};

inline ContactKey key_of(Pair pair, const BallStore& balls) {
  return {balls.id[pair.i], false, balls.id[pair.j]};
}

inline ContactKey key_of(const WallContact& contact, const BallStore& balls) {
  return {balls.id[contact.slot], true, contact.wall, contact.spot};
}

/// A run of slots, which are close in space, and everything that their balls may touch.
///
/// A pair that joins two patches is in both, and each works out the same force for it. That repeats a fifth
/// of the work, and in return a task writes only to its own balls, in its own cache, and needs no atomics.
struct Patch {
  Slot begin = 0;
  Slot end = 0;
  /// Pairs of slots with the lower id first, ascending by those ids. So each ball meets its partners by
  /// ascending id, whatever the slots, skin and threads.
  parallel::Buffer<Pair> candidates;

  /// The places of the candidates that overlap now, ascending.
  parallel::Buffer<std::uint32_t> live;
  /// By slot, wall and spot.
  parallel::Buffer<WallContact> wall_contacts;

  bool holds(Slot slot) const { return slot - begin < end - begin; }

  /// Contacts are numbered: the live pairs, and then the wall contacts.
  std::size_t contact_count() const { return live.size() + wall_contacts.size(); }
  bool is_wall(std::size_t contact) const { return contact >= live.size(); }
  Pair pair(std::size_t contact) const { return candidates[live[contact]]; }
  const WallContact& wall_contact(std::size_t contact) const { return wall_contacts[contact - live.size()]; }
  /// Against a wall, the ball's slot twice.
  Pair slots(std::size_t contact) const {
    return is_wall(contact) ? Pair{wall_contact(contact).slot, wall_contact(contact).slot} : pair(contact);
  }

  /// True in exactly one of the patches that have the contact.
  bool owns(std::size_t contact) const { return is_wall(contact) || holds(pair(contact).i); }

  template <class Visit>
  void for_each_owned(const Visit& visit) const {
    for (std::size_t contact = 0; contact < contact_count(); ++contact) {
      if (owns(contact)) visit(contact);
    }
  }

  std::size_t owned_contact_count() const {
    std::size_t count = 0;
    for_each_owned([&](std::size_t) { ++count; });
    return count;
  }

  ContactKey key(std::size_t contact, const BallStore& balls) const {
    return is_wall(contact) ? key_of(wall_contact(contact), balls) : key_of(pair(contact), balls);
  }
};

struct Overlap {
  Vec3 normal;  ///< Of unit length, from ball a to the other ball or into the wall.
  double depth;
};

/// What touches what, after a drift.
struct ContactSet {
  BallStore& balls;
  std::span<const Patch> patches;
  const PeriodicCell& cell;

  /// From the ball with the lower id to the nearest image of the other.
  Separation separation_of(Pair pair) const {
    return separation(cell.shortest(balls.sphere[pair.j].center - balls.sphere[pair.i].center).offset, true);
  }

  Overlap overlap_of(const Patch& patch, std::size_t contact) const {
    if (patch.is_wall(contact))
      return {-patch.wall_contact(contact).normal, patch.wall_contact(contact).depth};
    const Pair pair = patch.pair(contact);
    const Separation apart = separation_of(pair);
    return {apart.normal, (balls.sphere[pair.i].radius + balls.sphere[pair.j].radius) - apart.distance};
  }

  /// As a share of the smaller radius. A point has none.
  double relative_depth(const Patch& patch, std::size_t contact) const {
    const auto [a, b] = patch.slots(contact);
    const double radius = std::min(balls.sphere[a].radius, balls.sphere[b].radius);
    return radius > 0 ? overlap_of(patch, contact).depth / radius : 0;
  }

  /// Numbers the contacts for which `is_wanted(patch, contact)` holds, in no fixed order. Calls
  /// `make_room(count)`, and then in parallel `place(number, patch, contact)`.
  template <class IsWanted, class MakeRoom, class Place>
  void list(const parallel::Team& team, const IsWanted& is_wanted, const MakeRoom& make_room,
            const Place& place) const {
    std::vector<std::size_t> starts(patches.size() + 1);
    team.for_each_block(patches.size(), 1, [&](std::size_t index, std::size_t, std::size_t) {
      std::size_t count = 0;
      for (std::size_t contact = 0; contact < patches[index].contact_count(); ++contact)
        count += is_wanted(patches[index], contact) ? 1 : 0;
      starts[index + 1] = count;
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    make_room(starts.back());
    team.for_each_block(patches.size(), 1, [&](std::size_t index, std::size_t, std::size_t) {
      std::size_t number = starts[index];
      for (std::size_t contact = 0; contact < patches[index].contact_count(); ++contact) {
        if (is_wanted(patches[index], contact)) place(number++, index, contact);
      }
    });
  }

  /// The same for every contact, once in all processes together.
  template <class MakeRoom, class Place>
  void list_owned(const parallel::Team& team, const MakeRoom& make_room, const Place& place) const {
    list(team, [](const Patch& patch, std::size_t contact) { return patch.owns(contact); }, make_room, place);
  }
};

}  // namespace carom::dynamics
