#include "dynamics/neighbors/candidate_dealer.hpp"

#include <algorithm>
#include <utility>

namespace carom::dynamics {

void CandidateDealer::deal(std::span<const Pair> pairs, const BallStore& balls, std::vector<Patch>& patches,
                           const parallel::Team& team) {
  patches.resize((balls.size() + kBallGrain - 1) / kBallGrain);
  workers_.resize(team.size());
  slabs_.take_back_all();
  for (Worker& worker : workers_) worker.dealt.reset(patches.size(), slabs_);

  const std::size_t own = balls.size();
  team.for_each_block(pairs.size(), 4 * kBallGrain,
                      [&](std::size_t begin, std::size_t end, std::size_t worker) {
                        parallel::Buckets<Pair>& dealt = workers_[worker].dealt;
                        for (const auto [i, j] : pairs.subspan(begin, end - begin)) {
                          if (balls.motion[i].frozen != 0 && balls.motion[j].frozen != 0) continue;
                          const Slot lower = balls.id[i] < balls.id[j] ? i : j;
                          const Pair pair{lower, i ^ j ^ lower};
                          // A ghost has no patch.
                          if (i < own) dealt.append(i / kBallGrain) = pair;
                          if (j < own && (i >= own || i / kBallGrain != j / kBallGrain))
                            dealt.append(j / kBallGrain) = pair;
                        }
                      });

  team.for_each_block(balls.size(), kBallGrain, [&](std::size_t begin, std::size_t end, std::size_t worker) {
    Patch& patch = patches[begin / kBallGrain];
    patch.begin = static_cast<Slot>(begin);
    patch.end = static_cast<Slot>(end);
    patch.candidates.clear();
    for (const Worker& dealer : workers_) {
      dealer.dealt.for_each_span(begin / kBallGrain, [&](std::span<const Pair> span) {
        patch.candidates.resize(patch.candidates.size() + span.size());
        std::ranges::copy(span, patch.candidates.end() - span.size());
      });
    }
    sort_by_ids(workers_[worker], balls, patch.candidates);
  });
}

/// Two stable sorts: by the second ball's id, and then by the first's.
void CandidateDealer::sort_by_ids(Worker& worker, const BallStore& balls,
                                  parallel::Buffer<Pair>& candidates) {
  const parallel::Team this_thread(1);
  const auto sort_into = [&](const parallel::Buffer<Pair>& from, Row Pair::* end,
                             parallel::Buffer<Pair>& to) {
    const auto order =
        worker.sorter.order(from.size(), [&](std::size_t k) { return balls.id[from[k].*end]; }, this_thread);
    to.reset(from.size());
    std::ranges::transform(order, to.begin(), [&](std::size_t k) { return from[k]; });
  };
  sort_into(candidates, &Pair::j, worker.unsorted);
  sort_into(worker.unsorted, &Pair::i, candidates);
}

}  // namespace carom::dynamics
