#include "dynamics/state/event_log.hpp"

#include <algorithm>
#include <iterator>

namespace carom::dynamics {

void EventLog::note_step(std::uint64_t step, std::vector<ContactKey> touching) {
  std::ranges::sort(touching);
  std::vector<ContactEvent> news;
  const auto note_difference = [&](const auto& these, const auto& without, bool began) {
    std::vector<ContactKey> keys;
    std::ranges::set_difference(these, without, std::back_inserter(keys));
    for (const ContactKey& key : keys) news.push_back({step, key, began});
  };
  note_difference(begun, touching, false);
  note_difference(touching, begun, true);
  // At once, so that nothing has changed if memory runs out.
  waiting.insert(waiting.end(), news.begin(), news.end());
  begun = std::move(touching);
}

void EventLog::note_removal(std::uint64_t step, std::span<const Id> ids) {
  std::vector<ContactKey> staying = begun;
  std::erase_if(staying, [&](const ContactKey& key) {
    return std::ranges::binary_search(ids, key.a) ||
           (!key.with_wall && std::ranges::binary_search(ids, key.b));
  });
  note_step(step, std::move(staying));
}

}  // namespace carom::dynamics
