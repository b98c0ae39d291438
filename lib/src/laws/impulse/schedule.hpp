#pragma once

#include <array>
#include <atomic>
#include <optional>
#include <span>
#include <vector>

#include "laws/contact_law.hpp"
#include "parallel/key_sort.hpp"

namespace carom::laws {

/// Contacts in the order in which they take their turns.
struct Rounds {
  /// Where each round starts, and where the last ends.
  std::vector<std::size_t> starts;

  /// Calls `visit(places)` with some of one round at a time, for all for which `is_due(place)`. Returns
  /// whether any call, in any process, has returned true.
  template <class IsDue, class Visit>
  bool sweep(const Collisions& step, const IsDue& is_due, const Visit& visit) const {
    constexpr std::size_t kContactsPerTask = 256;
    const std::size_t threads = step.team.size();
    std::atomic<bool> any = false;
    for (std::size_t round = 0; round + 1 < starts.size(); ++round) {
      // All are tested first, with no branch, so that their cache misses overlap.
      const auto run = [&, first = starts[round]](std::size_t begin, std::size_t end, std::size_t) {
        std::array<std::size_t, kContactsPerTask> due;
        std::size_t count = 0;
        for (std::size_t k = first + begin; k < first + end; ++k) {
          due[count] = k;
          count += is_due(k) ? 1 : 0;
        }
        if (count > 0 && visit(std::span(due).first(count)) && !any.load(std::memory_order_relaxed))
          any.store(true, std::memory_order_relaxed);
      };
      const std::size_t count = starts[round + 1] - starts[round];
      const std::size_t grain = count < kContactsPerTask * threads ? kContactsPerTask / 4 : kContactsPerTask;
      count > kContactsPerTask ? step.team.for_each_block(count, grain, run) : run(0, count, 0);
      step.ranks.refresh_ghosts(step.balls);
    }
    return step.ranks.any(any);
  }
};

/// Puts all pairs in one order, given by a hash of their ids, and cuts that into rounds. The walls come last.
///
/// Impulses applied all at once create or lose energy, so they go one after another. Contacts that come next
/// at both their balls form a round, whose members cannot affect each other. Hashing keeps the rounds few.
/// Processes go through the rounds together, and both work out a contact that joins them.
///
/// Rounds that keep the order of all candidates also keep that of any contacts among them. So in a dense bed
/// they are found once for each list, and some places hold candidates that do not touch.
class ImpulseSchedule {
 public:
  void plan(const Collisions& step);
  const Rounds& rounds() const { return rounds_; }
  std::size_t size() const { return pairs_.order.size() + walls_.order.size(); }
  /// The places from here on are those of walls.
  std::size_t first_wall() const { return pairs_.order.size(); }

  /// Calls `visit(contact, place)` for those of one patch. That suits the cache better than their order does.
  template <class Visit>
  void for_each_in_patch(std::size_t index, const Visit& visit) const {
    const std::uint32_t* place = &pairs_.place_of_entry[pairs_.patch_starts[index]];
    for (const std::uint32_t contact : by_patch_[index].solved) visit(contact, *place++);
    for (std::size_t entry = walls_.patch_starts[index]; entry < walls_.patch_starts[index + 1]; ++entry)
      visit(wall_contacts_[entry], first_wall() + walls_.place_of_entry[entry]);
  }

  /// A pair that another patch works out.
  struct Copy {
    std::uint32_t contact;
    std::uint32_t place;
  };
  /// Those of one patch. They are found at the first call after the pairs have changed.
  std::span<const Copy> copies_in(const Collisions& step, std::size_t index);

 private:
  /// Contacts of one kind. They are numbered by patch as *entries*, and by turn as *places*.
  struct Turns {
    std::vector<std::size_t> patch_starts;
    parallel::Buffer<std::uint32_t> round_of_entry, place_of_entry;
    parallel::KeySort sorter;
    /// The entries by place.
    std::span<const std::uint32_t> order;
    /// The place after each round.
    std::vector<std::size_t> ends;

    /// `patch_starts` holds the count of each patch, one place on.
    void make_room();
    void sort(std::size_t rounds, const parallel::Team& team);
  };

  struct Waiting {
    std::uint64_t priority;
    /// A frozen ball is only read, so its contacts need not wait for each other. The other ball then stands
    /// in for it.
    dynamics::Slot a, b;
    /// Its number among the entries of its patch, or kCopy.
    std::uint32_t entry;
  };
  static constexpr std::uint32_t kCopy = ~0U;

  struct alignas(parallel::kCacheLine) PatchPairs {
    /// The contact of each entry.
    parallel::Buffer<std::uint32_t> solved;
    /// The pairs that have no round yet.
    parallel::Buffer<Waiting> waiting;
    parallel::Buffer<Copy> copies;
    bool knows_places_of_copies = false;
  };

  void collect_pairs(const Collisions& step, bool takes_all);
  std::size_t find_rounds(const Collisions& step);
  void advance(const dynamics::Patch& patch, std::size_t index, std::uint32_t round);
  std::size_t finish_in_order(std::uint32_t first_round);
  void plan_walls(const Collisions& step);

  Turns pairs_, walls_;
  /// That of the list, while `pairs_` holds all its candidates.
  std::optional<std::uint64_t> list_version_;
  std::vector<PatchPairs> by_patch_;
  /// By entry.
  parallel::Buffer<std::uint32_t> wall_contacts_;
  /// By slot, for this round and the next: the priority of the ball's first waiting pair.
  std::array<parallel::Buffer<std::uint64_t>, 2> next_;
  Rounds rounds_;
};

}  // namespace carom::laws
