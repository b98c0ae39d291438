#include "dynamics/state/contact_archive.hpp"

#include <algorithm>
#include <atomic>
#include <bit>

#include "numeric/mix.hpp"

namespace carom::dynamics {

void ContactArchive::index(const parallel::Team& team) {
  constexpr std::size_t kStatesPerTask = 4096;
  table_.reset(std::bit_ceil(2 * states_.size() + 1));
  team.for_each_block(
      table_.size(), 16 * kStatesPerTask,
      [&](std::size_t begin, std::size_t end, std::size_t) { std::fill(&table_[begin], &table_[end], 0); });
  team.for_each_block(states_.size(), kStatesPerTask, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (auto state = static_cast<std::uint32_t>(begin); state < end; ++state) {
      for (std::size_t place = first_place(states_[state].key);; place = (place + 1) & (table_.size() - 1)) {
        std::uint32_t vacant = 0;
        if (std::atomic_ref(table_[place])
                .compare_exchange_strong(vacant, state + 1, std::memory_order_relaxed))
          break;
      }
    }
  });
}

const ContactState* ContactArchive::find(const ContactKey& key) const {
  if (states_.empty()) return nullptr;
  for (std::size_t place = first_place(key); table_[place] != 0; place = (place + 1) & (table_.size() - 1)) {
    if (states_[table_[place] - 1].key == key) return &states_[table_[place] - 1];
  }
  return nullptr;
}

ContactArchive ContactArchive::without_balls(std::span<const Id> gone, const parallel::Team& team) const {
  const InvolvesAnyOf is_gone(gone);
  ContactArchive kept;
  for (const ContactState& state : states_) {
    if (!is_gone(state.key)) kept.states_.push_back(state);
  }
  kept.index(team);
  return kept;
}

std::size_t ContactArchive::first_place(const ContactKey& key) const {
  return mix(mix(key.a) + key.b) & (table_.size() - 1);
}

}  // namespace carom::dynamics
