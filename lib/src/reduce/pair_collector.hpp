#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "carom/pair.hpp"
#include "geometry/group_filter.hpp"
#include "geometry/problem.hpp"
#include "parallel/buckets.hpp"
#include "parallel/per_worker.hpp"
#include "parallel/pool.hpp"
#include "parallel/team.hpp"
#include "reduce/sort_part.hpp"

namespace carom::reduce {

/// Ends a search that has found more pairs than its collector takes.
struct TooManyPairs {};

class PairWriter;

/// The reduction: takes pairs from many threads in any order, and gives them back ascending. Since that order
/// is canonical, nothing before this point can change a result.
class PairCollector {
 public:
  struct Plan {
    RowRange first_rows;
    /// One more than the highest `j`.
    std::size_t second_end = 0;
    /// Whether pairs are kept, or only counted.
    bool keep = true;
    std::uint64_t most_pairs = 0;
    GroupFilter filter;
    /// Asked once, by the first thread that passes `most_pairs`, for a higher limit.
    std::function<std::uint64_t()> raised_limit{};
  };

  void start(const Plan& plan, const parallel::Team& team);

  /// For one task. Safe from many threads.
  PairWriter writer();

  /// Call after the last writer has gone. Throws TooManyPairs.
  void finish();

  std::uint64_t count() const { return count_; }
  std::uint64_t tests() const { return tests_; }

  /// `sorted` has room for count() pairs.
  /// Never inlined, so that this stage has a name in a profile.
  [[gnu::noinline]] void sort_into(std::span<Pair> sorted, const parallel::Team& team);

 private:
  friend class PairWriter;

  /// One thread's pairs, in parts by the high bits of `i`.
  struct alignas(parallel::kCacheLine) Share {
    parallel::Buckets<Pair> parts;
    std::uint64_t search = 0;
    /// Those that the collector has not counted yet.
    std::uint64_t new_pairs = 0;
    std::uint64_t tests = 0;
  };

  void count_new_pairs(Share& share);
  void reduce_part(std::size_t part, PartSorter& sorter, std::span<Pair> sorted) const;

  Plan plan_;
  unsigned part_bits_ = 0;
  std::size_t parts_ = 0;
  std::uint64_t search_ = 0;
  parallel::Slabs slabs_;
  parallel::Pool<Share> shares_;
  std::vector<std::size_t> part_starts_;
  /// Those of this search.
  std::vector<const Share*> used_shares_;
  parallel::PerWorker<PartSorter> sorters_;
  std::mutex raising_;
  std::atomic<std::uint64_t> limit_ = 0;
  std::uint64_t tests_ = 0;
  alignas(parallel::kCacheLine) std::atomic<std::uint64_t> count_ = 0;
};

class PairWriter {
 public:
  /// Takes pairs that were found by `tests` pair tests, and may overwrite them. Throws TooManyPairs.
  void add(std::span<Pair> pairs, std::uint64_t tests);

 private:
  friend class PairCollector;
  explicit PairWriter(PairCollector& collector);

  PairCollector* collector_;
  parallel::Pool<PairCollector::Share>::Lease share_;
};

}  // namespace carom::reduce
