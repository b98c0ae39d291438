#pragma once

#include <cstdint>
#include <span>

#include "carom/pair.hpp"
#include "dynamics/ball_store.hpp"

namespace carom::dynamics {

/// A place in CandidateList::pairs().
using Candidate = std::uint32_t;

/// A candidate as one of its two balls sees it.
struct Link {
  Slot partner;
  Candidate candidate;
};

/// The pairs of balls that may touch: once as a list, for work on pairs, and once by ball, for ordered sums.
class CandidateList {
 public:
  /// Takes pairs of slots, in any order and fewer than 2^31.
  void assign(std::span<const Pair> pairs, const BallStore& balls, const parallel::Team& team);

  /// Pairs of slots, the ball with the lower id first.
  std::span<const Pair> pairs() const { return pairs_; }

  /// One ball's candidates, by ascending id of the partner.
  std::span<const Link> links(std::size_t slot) const {
    return {&links_[first_link_[slot]], &links_[first_link_[slot + 1]]};
  }

 private:
  void count_links(std::span<const Pair> pairs, const BallStore& balls, const parallel::Team& team);
  void place_links(const parallel::Team& team);
  void sort_links(const BallStore& balls, const parallel::Team& team);

  parallel::Buffer<Pair> pairs_;
  parallel::Buffer<std::uint32_t> first_link_;
  parallel::Buffer<Link> links_;
};

/// Candidates in one block of a parallel loop.
inline constexpr std::size_t kCandidateGrain = 2048;

}  // namespace carom::dynamics
