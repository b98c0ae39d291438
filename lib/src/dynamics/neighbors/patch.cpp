#include "dynamics/neighbors/patch.hpp"

#include <algorithm>
#include <utility>

namespace carom::dynamics {
namespace {

bool has_sound_candidates(const Patch& patch, const BallStore& balls) {
  const auto is_sound_pair = [&](Pair pair) {
    return std::max(pair.i, pair.j) < balls.id.size() && (patch.holds(pair.i) || patch.holds(pair.j)) &&
           balls.id[pair.i] <= balls.id[pair.j];
  };
  const std::span<const Pair> padded(patch.candidates.data(), patch.live.size() * kWord);
  return patch.live.size() == words_for(patch.candidates.size()) &&
         std::ranges::all_of(padded, is_sound_pair) && std::ranges::is_sorted(padded, {}, [&](Pair pair) {
           return std::pair(balls.id[pair.i], balls.id[pair.j]);
         });
}

bool has_sound_history(const Patch& patch) {
  std::size_t live_count = 0;
  for (std::size_t word = 0; word < patch.live.size(); ++word) {
    if ((patch.live[word] & ~first_bits(std::min(kWord, patch.candidates.size() - word * kWord))) != 0)
      return false;
    live_count += std::popcount(patch.live[word]);
    const double* const history = patch.history_of_word(word);
    for (std::size_t k = 0; k < kWord * patch.history_width; ++k) {
      if (history[k] != 0 && (patch.live[word] >> k % kWord & 1) == 0) return false;
    }
  }
  return live_count == patch.live_count;
}

bool has_sound_walls(const Patch& patch) {
  const auto& contacts = patch.wall_contacts;
  return patch.wall_history.size() == contacts.size() * patch.history_width &&
         std::ranges::all_of(contacts,
                             [&](const WallContact& contact) { return patch.holds(contact.slot); }) &&
         std::ranges::adjacent_find(contacts, std::greater_equal(), &WallContact::rank) == contacts.end();
}

}  // namespace

// A table by the low bits of the slot drops repeats, and leaves runs of slots in order, for less than a sort
// costs.
void Patch::find_halo() {
  if (std::exchange(knows_halo, true)) return;
  constexpr std::size_t kPlaces = 1 << 13;
  std::vector<Slot> table(kPlaces + 1, begin);
  for (const auto [i, j] : candidates) {
    const Slot other = holds(i) ? j : i;
    table[holds(other) ? kPlaces : other % kPlaces] = other;
  }
  std::size_t count = 0;
  for (const Slot slot : table) {
    table[count] = slot;
    count += holds(slot) ? 0 : 1;
  }
  halo.assign(table.data(), table.data() + count);
}

bool is_sound(const Patch& patch, const BallStore& balls) {
  return patch.begin < patch.end && patch.end <= balls.size() && has_sound_candidates(patch, balls) &&
         has_sound_history(patch) && has_sound_walls(patch);
}

}  // namespace carom::dynamics
