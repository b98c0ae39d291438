#include "dynamics/state/event_log.hpp"

#include <algorithm>

#include "parallel/arrays.hpp"
#include "parallel/collect.hpp"
#include "parallel/key_sort.hpp"

namespace carom::dynamics {
namespace {

/// One for each of `these` that is not among `others`. Both ascend.
std::vector<ContactEvent> events_for(std::span<const ContactKey> these, std::span<const ContactKey> others,
                                     std::uint64_t step, bool began, const parallel::Team& team) {
  constexpr std::size_t kKeysInBlock = 2048;
  const std::size_t blocks = (these.size() + kKeysInBlock - 1) / kKeysInBlock;
  return parallel::collect<ContactEvent>(
      blocks, 1, team, [&](std::size_t block, std::vector<ContactEvent>& events) {
        const std::size_t first = block * kKeysInBlock;
        auto other = std::ranges::lower_bound(others, these[first]);
        for (const ContactKey& key : these.subspan(first, std::min(kKeysInBlock, these.size() - first))) {
          while (other != others.end() && *other < key) ++other;
          if (other == others.end() || *other != key) events.push_back({step, key, began});
        }
      });
}

}  // namespace

void EventLog::note_step(std::uint64_t step, parallel::Buffer<ContactKey> touching,
                         const parallel::Team& team) {
  std::vector<ContactEvent> news = events_for(begun, touching, step, false, team);
  const std::vector<ContactEvent> beginnings = events_for(touching, begun, step, true, team);
  news.insert(news.end(), beginnings.begin(), beginnings.end());
  // At once, so that nothing has changed if memory runs out.
  waiting.insert(waiting.end(), news.begin(), news.end());
  begun = std::move(touching);
}

void EventLog::note_breaks(std::uint64_t step, std::span<BondBreak> broken) {
  for (BondBreak& one : broken) one.step = step;
  // A pair that joins two patches breaks in both.
  std::ranges::sort(broken);
  breaks.insert(breaks.end(), broken.begin(), std::unique(broken.begin(), broken.end()));
}

void EventLog::note_removal(std::uint64_t step, std::span<const Id> ids, const parallel::Team& team) {
  if (begun.empty()) return;
  parallel::KeySort sorter;
  sorter.order(ids.size(), [&](std::size_t k) { return ids[k]; }, team);
  const auto is_gone = [&](Id id) { return std::ranges::binary_search(sorter.keys(), id); };
  const auto stays = [&](std::size_t k) {
    return !is_gone(begun[k].a) && (begun[k].with_wall || !is_gone(begun[k].b));
  };
  note_step(step, parallel::select(begun.size(), team, stays, [&](std::size_t k) { return begun[k]; }), team);
}

}  // namespace carom::dynamics
