#include "dynamics/neighbors/candidate_dealer.hpp"

#include <algorithm>
#include <array>

#include "parallel/stage.hpp"

namespace carom::dynamics {
namespace {

/// Those whose first slot is in the patch.
std::span<const Pair> pairs_from(const Patch& patch, std::span<const Pair> pairs) {
  return {std::ranges::lower_bound(pairs, patch.begin, {}, &Pair::i),
          std::ranges::lower_bound(pairs, patch.end, {}, &Pair::i)};
}

/// A short run is sorted by counting the lower ids, which has no branch to mispredict.
void sort_by_second_id(std::span<Pair> run, const Id* ids) {
  constexpr std::size_t kShortRun = 12;
  if (run.size() > kShortRun) {
    std::ranges::sort(run, {}, [=](Pair pair) { return ids[pair.j]; });
    return;
  }
  std::array<Slot, kShortRun> slots;
  std::array<Id, kShortRun> keys;
  for (std::size_t k = 0; k < run.size(); ++k) keys[k] = ids[slots[k] = run[k].j];
  for (std::size_t k = 0; k < run.size(); ++k) {
    std::size_t place = 0;
    for (std::size_t other = 0; other < run.size(); ++other) place += keys[other] < keys[k] ? 1 : 0;
    run[place].j = slots[k];
  }
}

}  // namespace

void CandidateDealer::deal(std::span<const Pair> pairs, const BallStore& balls, PatchSet& patches,
                           const parallel::Team& team) {
  const std::span<Patch> all = patches.all();
  parallel::note_traffic([&] { return 4 * pairs.size_bytes() + balls.id.size() * sizeof(Id); });
  std::vector<std::size_t> counts = deal_second_ends(pairs, balls.size(), patches, team);
  std::vector<const parallel::Buckets<Pair>*> dealt;
  for (const Worker& worker : workers_) {
    if (worker.has_dealt) dealt.push_back(&worker.dealt);
  }
  team.for_each_block(all.size(), 1 + kBallGrain / workers_.size(),
                      [&](std::size_t begin, std::size_t end, std::size_t) {
                        for (const parallel::Buckets<Pair>* buckets : dealt) {
                          for (std::size_t index = begin; index < end; ++index)
                            counts[index] += buckets->size(index);
                        }
                      });
  patches.make_room(counts);

  team.for_each_block(all.size(), 1, [&](std::size_t index, std::size_t, std::size_t worker) {
    parallel::Buffer<Pair>& unsorted = workers_[worker].unsorted;
    unsorted.reset(counts[index]);
    Pair* next = unsorted.data();
    const auto take = [&](std::span<const Pair> span) {
      for (const auto [i, j] : span) {
        if (balls.ignore_each_other(i, j)) continue;
        const Slot lower = balls.id[i] < balls.id[j] ? i : j;
        *next++ = {lower, i ^ j ^ lower};
      }
    };
    take(pairs_from(all[index], pairs));
    for (const parallel::Buckets<Pair>* buckets : dealt) buckets->for_each_span(index, take);
    unsorted.resize(next - unsorted.data());
    sort_by_ids(workers_[worker], balls, all[index]);
  });
}

/// Returns how many pairs have their first slot in each patch.
std::vector<std::size_t> CandidateDealer::deal_second_ends(std::span<const Pair> pairs, std::size_t own,
                                                           PatchSet& patches, const parallel::Team& team) {
  const std::span<Patch> all = patches.all();
  workers_.resize(team.size());
  slabs_.take_back_all();
  for (Worker& worker : workers_) worker.has_dealt = false;

  std::vector<std::size_t> counts(all.size());
  team.for_each_block(all.size(), 1, [&](std::size_t index, std::size_t, std::size_t number) {
    Worker& worker = workers_[number];
    if (!worker.has_dealt) worker.dealt.reset(all.size(), slabs_);
    worker.has_dealt = true;
    const std::span<const Pair> listed = pairs_from(all[index], pairs);
    counts[index] = listed.size();
    for (const Pair pair : listed) {
      // A ghost has no patch.
      if (pair.j >= all[index].end && pair.j < own) worker.dealt.append(patches.index_of(pair.j)) = pair;
    }
  });
  return counts;
}

/// A radix sort by the first ball's id. That leaves short runs to sort by the second's.
void CandidateDealer::sort_by_ids(Worker& worker, const BallStore& balls, Patch& patch) {
  const std::span<const Pair> unsorted = worker.unsorted;
  const auto order = worker.sorter.order(
      unsorted.size(), [&](std::size_t k) { return balls.id[unsorted[k].i]; }, parallel::Team(1));
  patch.candidates = patch.candidates.first(unsorted.size());
  std::ranges::transform(order, patch.candidates.begin(), [&](std::size_t k) { return unsorted[k]; });
  for (auto first = patch.candidates.begin(), last = first; first != patch.candidates.end(); first = last) {
    while (last != patch.candidates.end() && last->i == first->i) ++last;
    if (last - first > 1) sort_by_second_id({first, last}, balls.id.data());
  }
}

}  // namespace carom::dynamics
