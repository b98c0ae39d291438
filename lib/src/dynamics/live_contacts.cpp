#include "dynamics/live_contacts.hpp"

#include <numeric>

#include "geometry/contact_rule.hpp"

namespace carom::dynamics {

void LiveContacts::find(const CandidateList& candidates, const BallStore& balls, const parallel::Team& team) {
  const std::span<const Pair> pairs = candidates.pairs();
  live_.reset(pairs.size());
  batch_sizes_.reset((pairs.size() + kCandidateGrain - 1) / kCandidateGrain);
  team.for_each_block(pairs.size(), kCandidateGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    const ContactRule rule({.strict = true});
    Candidate* const batch = &live_[begin];
    std::uint32_t size = 0;
    for (auto candidate = static_cast<Candidate>(begin); candidate < end; ++candidate) {
      const Sphere& a = balls.sphere[pairs[candidate].i];
      const Sphere& b = balls.sphere[pairs[candidate].j];
      // Written whether or not it is kept, since a branch here could not be predicted.
      batch[size] = candidate;
      size += static_cast<std::uint32_t>(rule.touch(a.center, a.radius, b.center, b.radius));
    }
    batch_sizes_[begin / kCandidateGrain] = size;
  });
}

std::uint64_t LiveContacts::count() const {
  return std::accumulate(batch_sizes_.begin(), batch_sizes_.end(), std::uint64_t{0});
}

void LiveContacts::for_each_batch(const parallel::Team& team,
                                  parallel::FunctionRef<void(std::span<const Candidate>)> receive) const {
  team.for_each_block(live_.size(), kCandidateGrain, [&](std::size_t begin, std::size_t, std::size_t) {
    receive({&live_[begin], batch_sizes_[begin / kCandidateGrain]});
  });
}

}  // namespace carom::dynamics
