#include "dynamics/neighbors/patch_set.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

namespace carom::dynamics {
namespace {

/// A larger patch repeats less of its neighbors' work. This many balls and their sums still fit the L2 cache.
constexpr std::size_t kMostBallsInPatch = 2048;
/// A smaller patch is not worth a thread.
constexpr std::size_t kLeastBallsInPatch = 256;

/// A multiple of the threads, so that they finish together.
std::size_t patch_count_for(std::size_t balls, std::size_t threads) {
  const std::size_t rounds = (balls + threads * kMostBallsInPatch - 1) / (threads * kMostBallsInPatch);
  return std::min(rounds * threads, std::max<std::size_t>(balls / kLeastBallsInPatch, 1));
}

auto ids_of(const BallStore& balls) {
  return [&](Pair pair) { return std::pair(balls.id[pair.i], balls.id[pair.j]); };
}

/// `added` have the lower id first, and ascend by ids.
void merge_into(Patch& patch, std::span<const Pair> added, const BallStore& balls) {
  const std::size_t count = patch.candidates.size() + added.size();
  const std::size_t words = words_for(count);
  Patch merged;
  merged.own_storage = std::make_unique<PairStorage>();
  auto& [candidates, live, history] = *merged.own_storage;
  candidates.reset(words * kWord);
  live.reset(words);
  history.reset(words * kWord * patch.history_width);
  merged.candidates = {candidates.data(), count};
  merged.live = live;
  merged.pair_history = history.data();
  merged.history_width = patch.history_width;

  std::ranges::merge(patch.candidates, added, candidates.begin(), {}, ids_of(balls), ids_of(balls));
  PatchSet::start_history(merged);
  std::size_t place = 0;
  patch.for_each_live_pair([&](std::size_t contact) {
    while (candidates[place] != patch.candidates[contact]) ++place;
    live[place / kWord] |= std::uint64_t{1} << place % kWord;
    merged.history(place).assign(patch.history(contact), patch.history_width);
  });

  std::tie(patch.candidates, patch.live, patch.pair_history) =
      std::tie(merged.candidates, merged.live, merged.pair_history);
  patch.own_storage = std::move(merged.own_storage);
  patch.knows_halo = false;
  patch.needs_contacts = patch.needs_loads = true;
}

}  // namespace

void PatchSet::release() {
  clear();
  patches_.clear();
  storage_ = {};
}

void PatchSet::extend(std::size_t end, std::size_t threads) {
  ++version_;
  const std::size_t begin = this->end();
  if (begin == end) return;
  const std::size_t added = patch_count_for(end - begin, threads);
  patches_.resize(std::max(patches_.size(), count_ + added));
  first_in_block_.resize((end + kLookupBlock - 1) / kLookupBlock);
  for (std::size_t k = 0; k < added; ++k, ++count_) {
    Patch& patch = patches_[count_];
    patch.begin = static_cast<Slot>(begin + (end - begin) * k / added);
    patch.end = static_cast<Slot>(begin + (end - begin) * (k + 1) / added);
    patch.candidates = {};
    patch.live = {};
    patch.live_count = 0;
    patch.knows_halo = false;
    patch.history_width = history_width_;
    patch.own_storage.reset();
    patch.wall_contacts.clear();
    patch.wall_history.clear();
    patch.needs_contacts = patch.needs_loads = true;
    for (std::size_t block = (patch.begin + kLookupBlock - 1) / kLookupBlock;
         block * kLookupBlock < patch.end; ++block)
      first_in_block_[block] = static_cast<std::uint32_t>(count_);
  }
}

void PatchSet::make_room(std::span<const std::size_t> candidates) {
  storage_.candidates.reset(kWord * std::transform_reduce(candidates.begin(), candidates.end(),
                                                          std::size_t{0}, std::plus(), words_for));
  Pair* next = storage_.candidates.data();
  for (std::size_t index = 0; index < count_; ++index) {
    patches_[index].candidates = {next, candidates[index]};
    next += kWord * words_for(candidates[index]);
  }
}

void PatchSet::make_history() {
  std::size_t words = 0;
  for (const Patch& patch : all()) words += words_for(patch.candidates.size());
  storage_.live.reset(words);
  storage_.history.reset(words * kWord * history_width_);
  words = 0;
  for (Patch& patch : all()) {
    patch.live = {&storage_.live[words], words_for(patch.candidates.size())};
    patch.pair_history = &storage_.history[words * kWord * history_width_];
    words += patch.live.size();
  }
}

void PatchSet::start_history(Patch& patch) {
  if (patch.candidates.empty()) return;
  Pair* const candidates = patch.candidates.data();
  std::fill(candidates + patch.candidates.size(), candidates + patch.live.size() * kWord,
            patch.candidates.back());
  std::ranges::fill(patch.live, 0);
  std::fill_n(patch.pair_history, patch.live.size() * kWord * patch.history_width, 0.0);
}

void PatchSet::insert(std::span<const Pair> pairs, const BallStore& balls, const parallel::Team& team) {
  std::vector<std::vector<Pair>> added(count_);
  for (const auto [i, j] : pairs) {
    const Pair pair = balls.id[i] < balls.id[j] ? Pair{i, j} : Pair{j, i};
    added[index_of(i)].push_back(pair);
    if (index_of(j) != index_of(i)) added[index_of(j)].push_back(pair);
  }
  team.for_each_block(count_, 1, [&](std::size_t index, std::size_t, std::size_t) {
    if (added[index].empty()) return;
    std::ranges::sort(added[index], {}, ids_of(balls));
    merge_into(patches_[index], added[index], balls);
  });
}

std::vector<std::size_t> PatchSet::mark_around(std::span<const Slot> slots, const parallel::Team& team) {
  // With more than this many in each patch, hardly any would be spared.
  constexpr std::size_t kFewInPatch = 4;
  const bool marks_all = slots.size() > kFewInPatch * count_;
  std::vector<std::atomic<bool>> is_marked(count_);
  team.for_each(marks_all ? 0 : slots.size(), [&](std::size_t k, std::size_t) {
    const Slot slot = slots[k];
    if (slot >= end()) return;
    is_marked[index_of(slot)] = true;
    for (const auto [i, j] : patches_[index_of(slot)].candidates) {
      if (i == slot || j == slot) is_marked[index_of(i ^ j ^ slot)] = true;
    }
  });
  std::vector<std::size_t> marked;
  for (std::size_t index = 0; index < count_; ++index) {
    if (marks_all || is_marked[index]) marked.push_back(index);
  }
  for (const std::size_t index : marked) patches_[index].needs_contacts = patches_[index].needs_loads = true;
  return marked;
}

void PatchSet::mark_all() {
  for (Patch& patch : all()) patch.needs_contacts = patch.needs_loads = true;
}

}  // namespace carom::dynamics
