#include "dynamics/candidate_list.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <vector>

namespace carom::dynamics {
namespace {

using Counts = parallel::Buffer<std::uint32_t>;

void clear(Counts& counts, const parallel::Team& team) {
  team.for_each_block(counts.size(), kBallGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    std::fill(&counts[begin], &counts[end], 0);
  });
}

/// Replaces each count by the sum of itself and all before it.
void accumulate(Counts& counts, const parallel::Team& team) {
  std::vector<std::uint32_t> before(counts.size() / kBallGrain + 2);
  team.for_each_block(counts.size(), kBallGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    before[begin / kBallGrain + 1] = std::reduce(&counts[begin], &counts[end]);
  });
  std::inclusive_scan(before.begin(), before.end(), before.begin());
  team.for_each_block(counts.size(), kBallGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    counts[begin] += before[begin / kBallGrain];
    std::inclusive_scan(&counts[begin], &counts[end], &counts[begin]);
  });
}

}  // namespace

// A counting sort by ball. Threads fill a ball's links in any order, which the last stage then fixes.
void CandidateList::assign(std::span<const Pair> pairs, const BallStore& balls, const parallel::Team& team) {
  pairs_.reset(pairs.size());
  links_.reset(2 * pairs.size());
  first_link_.reset(balls.size() + 1);
  clear(first_link_, team);
  count_links(pairs, balls, team);
  accumulate(first_link_, team);
  place_links(team);
  sort_links(balls, team);
}

void CandidateList::count_links(std::span<const Pair> pairs, const BallStore& balls,
                                const parallel::Team& team) {
  team.for_each_block(pairs.size(), kCandidateGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t candidate = begin; candidate < end; ++candidate) {
      const auto [i, j] = pairs[candidate];
      pairs_[candidate] = balls.id[i] < balls.id[j] ? Pair{i, j} : Pair{j, i};
      for (const Slot slot : {i, j})
        std::atomic_ref(first_link_[slot]).fetch_add(1, std::memory_order_relaxed);
    }
  });
}

// Each ball's entry starts at the end of its links, and has reached their start when all are placed.
void CandidateList::place_links(const parallel::Team& team) {
  const auto place = [&](Slot slot, Link link) {
    links_[std::atomic_ref(first_link_[slot]).fetch_sub(1, std::memory_order_relaxed) - 1] = link;
  };
  team.for_each_block(pairs_.size(), kCandidateGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (auto candidate = static_cast<Candidate>(begin); candidate < end; ++candidate) {
      const auto [i, j] = pairs_[candidate];
      place(i, {j, candidate});
      place(j, {i, candidate});
    }
  });
}

void CandidateList::sort_links(const BallStore& balls, const parallel::Team& team) {
  const auto by_partner_id = [&](Link a, Link b) { return balls.id[a.partner] < balls.id[b.partner]; };
  team.for_each_block(balls.size(), kBallGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t slot = begin; slot < end; ++slot) {
      std::sort(&links_[first_link_[slot]], &links_[first_link_[slot + 1]], by_partner_id);
    }
  });
}

}  // namespace carom::dynamics
