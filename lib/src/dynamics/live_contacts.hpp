#pragma once

#include <cstdint>
#include <span>

#include "dynamics/candidate_list.hpp"

namespace carom::dynamics {

/// The candidates that overlap now. Most do not, so laws work on this much shorter list.
class LiveContacts {
 public:
  void find(const CandidateList& candidates, const BallStore& balls, const parallel::Team& team);

  std::uint64_t count() const;

  /// Hands over all live contacts, in parallel batches.
  void for_each_batch(const parallel::Team& team,
                      parallel::FunctionRef<void(std::span<const Candidate>)> receive) const;

 private:
  /// The live ones of each block of candidates are packed at the block's start.
  parallel::Buffer<Candidate> live_;
  parallel::Buffer<std::uint32_t> batch_sizes_;
};

}  // namespace carom::dynamics
