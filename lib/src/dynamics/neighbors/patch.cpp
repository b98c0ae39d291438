#include "dynamics/neighbors/patch.hpp"

#include <algorithm>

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

void Patch::find_halo() {
  if (knows_halo) return;
  std::vector<Slot> foreign(candidates.size());
  std::size_t count = 0;
  for (const auto [i, j] : candidates) {
    foreign[count] = holds(i) ? j : i;
    count += holds(foreign[count]) ? 0 : 1;
  }
  foreign.resize(count);
  std::ranges::sort(foreign);
  halo.assign(foreign.begin(), std::ranges::unique(foreign).begin());
  knows_halo = true;
}

bool is_sound(const Patch& patch, const BallStore& balls) {
  return patch.begin < patch.end && patch.end <= balls.size() && has_sound_candidates(patch, balls) &&
         has_sound_history(patch) && has_sound_walls(patch);
}

}  // namespace carom::dynamics
