#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "dynamics/neighbors/patch.hpp"
#include "geometry/periodic_cell.hpp"
#include "geometry/separation.hpp"

namespace carom::dynamics {

struct Overlap {
  Vec3 normal;  ///< Of unit length, from ball a to the other ball or into the wall.
  double depth;
};

/// What touches what, for reading.
struct ContactSet {
  const BallStore& balls;
  std::span<const Patch> patches;
  const PeriodicCell& cell;

  /// From the ball with the lower id to the nearest image of the other.
  Separation separation_of(Pair pair) const {
    return separation(cell.shortest(balls.sphere[pair.j].center - balls.sphere[pair.i].center).offset, true);
  }

  Overlap overlap_of(const Patch& patch, std::size_t contact) const {
    if (patch.is_wall(contact))
      return {-patch.wall_contact(contact).normal, patch.wall_contact(contact).depth};
    const Pair pair = patch.candidates[contact];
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
  /// `make_room(count)`, and then in parallel `place(number, index of the patch, contact)`.
  template <class IsWanted, class MakeRoom, class Place>
  void list(const parallel::Team& team, const IsWanted& is_wanted, const MakeRoom& make_room,
            const Place& place) const {
    std::vector<std::size_t> starts(patches.size() + 1);
    team.for_each_block(patches.size(), 1, [&](std::size_t index, std::size_t, std::size_t) {
      std::size_t count = 0;
      patches[index].for_each_contact(
          [&](std::size_t contact) { count += is_wanted(patches[index], contact) ? 1 : 0; });
      starts[index + 1] = count;
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    make_room(starts.back());
    team.for_each_block(patches.size(), 1, [&](std::size_t index, std::size_t, std::size_t) {
      std::size_t number = starts[index];
      patches[index].for_each_contact([&](std::size_t contact) {
        if (is_wanted(patches[index], contact)) place(number++, index, contact);
      });
    });
  }

  /// The key of every contact, once in all processes together, and in no fixed order.
  std::vector<ContactKey> keys(const parallel::Team& team) const {
    std::vector<ContactKey> keys;
    list(
        team, [](const Patch& patch, std::size_t contact) { return patch.owns(contact); },
        [&](std::size_t count) { keys.resize(count); },
        [&](std::size_t k, std::size_t index, std::size_t contact) {
          keys[k] = patches[index].key(contact, balls);
        });
    return keys;
  }
};

}  // namespace carom::dynamics
