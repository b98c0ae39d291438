#pragma once

#include <span>
#include <vector>

#include "laws/contact_law.hpp"
#include "parallel/key_sort.hpp"

namespace carom::laws {

using dynamics::BallStore;
using dynamics::ContactSet;
using dynamics::Decomposition;
using dynamics::kBallGrain;
using dynamics::Patch;
using dynamics::Slot;

/// Puts all contacts in one order, given by a hash of their ids, and runs through it in parallel.
///
/// Impulses applied all at once create or lose energy, so they go one after another. Contacts that come next
/// at both their balls form a round, whose members cannot affect each other. Hashing keeps the rounds few.
/// Processes go through the rounds together, and both work out a contact that joins them.
class ImpulseSchedule {
 public:
  struct Entry {
    Slot a;
    /// For a wall, the same as `a`.
    Slot b;
    std::uint32_t patch;
    std::uint32_t contact;
  };

  void plan(const Collisions& step);

  /// Round by round.
  std::span<const Entry> entries() const { return entries_; }

  /// Calls `visit(k)` for each place in entries(), with the effect of calling it in order.
  template <class Visit>
  void sweep(const Collisions& step, const Visit& visit) const {
    constexpr std::size_t kEntriesPerTask = 512;
    for (std::size_t round = 0; round + 1 < round_starts_.size(); ++round) {
      const std::size_t first = round_starts_[round];
      step.team.for_each_block(round_starts_[round + 1] - first, kEntriesPerTask,
                               [&](std::size_t begin, std::size_t end, std::size_t) {
                                 for (std::size_t k = first + begin; k < first + end; ++k) visit(k);
                               });
      step.ranks.refresh_ghosts(step.balls);
    }
  }

 private:
  void collect(const ContactSet& contacts, const parallel::Team& team);
  void sort_by_hash(const ContactSet& contacts, const parallel::Team& team);
  /// Each gives every entry its round, and returns how many there are.
  std::size_t find_rounds(const BallStore& balls);
  std::size_t find_rounds_together(const BallStore& balls, Decomposition& ranks);
  void sort_into_rounds(std::size_t count, const parallel::Team& team);
  void reorder(std::span<const std::uint32_t> order, const parallel::Team& team);

  parallel::Buffer<Entry> entries_, spare_;
  parallel::Buffer<std::uint32_t> hashes_, rounds_, next_round_of_ball_;
  std::vector<std::size_t> round_starts_;
  parallel::KeySort sorter_;
};

}  // namespace carom::laws
