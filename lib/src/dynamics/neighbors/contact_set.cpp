#include "dynamics/neighbors/contact_set.hpp"

#include <numeric>
#include <vector>

#include "parallel/arrays.hpp"
#include "parallel/key_sort.hpp"

namespace carom::dynamics {

// One patch has all that a ball owns, and in order, so a stable sort by the owner is enough.
parallel::Buffer<ContactKey> ContactSet::keys(const parallel::Team& team) const {
  std::vector<std::size_t> starts(patches.size() + 1);
  team.for_each_block(patches.size(), 1, [&](std::size_t index, std::size_t, std::size_t) {
    starts[index + 1] = patches[index].owned_pair_count() + patches[index].wall_contacts.size();
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  parallel::Buffer<ContactKey> by_patch;
  by_patch.reset(starts.back());
  team.for_each_block(patches.size(), 1, [&](std::size_t index, std::size_t, std::size_t) {
    const Patch& patch = patches[index];
    ContactKey* next = &by_patch[starts[index]];
    patch.for_each_contact([&](std::size_t contact) {
      if (patch.owns(contact)) *next++ = patch.key(contact, balls);
    });
  });
  parallel::KeySort sorter;
  const auto order = sorter.order(by_patch.size(), [&](std::size_t k) { return by_patch[k].a; }, team);
  parallel::Buffer<ContactKey> ascending;
  ascending.reset(order.size());
  parallel::for_each_row(order.size(), team, [&](std::size_t k) { ascending[k] = by_patch[order[k]]; });
  return ascending;
}

}  // namespace carom::dynamics
