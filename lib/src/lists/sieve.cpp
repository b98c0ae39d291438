#include "lists/sieve.hpp"

#include "simd/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lists/sieve.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "lists/focus-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::lists::HWY_NAMESPACE {

/// Halving so few seekers again would cost more than the tests that it saves. Tests that keep their hits cost
/// more, and go on to two thirds of it.
constexpr std::size_t kSeekersInLeaf = 36;
/// Rows are handed on while they are in the L1 cache.
constexpr std::size_t kSitesInBatch = 2048;

constexpr std::size_t kCrowd = 1024;
constexpr std::size_t kRowsInLine = 64 / sizeof(Row);

/// By the sign bit, as the search for doubts goes. A square that underflows can leave a depth of -0.
HWY_INLINE Lanes is_hit(Floats depth) { return hn::BitCast(di, depth) > hn::Set(di, -1); }

/// One seeker, in every lane.
template <std::size_t kFields>
struct Seeker {
  std::array<Floats, kFields> fields;
  /// The site that its row leaves out.
  Ints own;

  /// By how much the square of the reach exceeds that of the distance, and how much of that is in doubt.
  HWY_INLINE std::array<Floats, 2> depth(const Focus<kFields>& focus, const Members<kFields>& others) const {
    const Floats reach = focus.reach(fields.back(), others);
    Floats depth = reach * reach;
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Floats apart = fields[axis] - others.columns[axis];
      depth = hn::NegMulAdd(apart, apart, depth);
    }
    return {depth, focus.doubt(reach)};
  }

  HWY_INLINE Lanes hits(Floats depth, const Members<kFields>& others) const {
    return hn::And(is_hit(depth), own != hn::BitCast(di, others.columns.back()));
  }
};

template <std::size_t kFields>
class Sieve {
 public:
  HWY_INLINE Sieve(const SieveJob& job, SieveMemory& memory) : job_(job), memory_(memory) {
    const auto& [starts, neighbors] = job.destination;
    lines_of_row_ =
        neighbors.empty() ? 0 : std::min<std::size_t>(8, 2 + neighbors.size() / starts.size() / kRowsInLine);
  }

  /// Uses the memory from `level` on.
  void focus_on(std::span<const Site> seekers, std::span<const Site> candidates, std::size_t level) {
    const Focus<kFields> focus(job_.problem, seekers);
    const Cloud<kFields> own = focus.load_seekers(seekers, memory_at(level));
    const Cloud<kFields> spare = Cloud<kFields>::in(memory_at(level + 1), own.size);
    const Cloud<kFields> others = focus.load_candidates(candidates, memory_at(level + 2));
    descend(focus, spare, own, others, others, level + 3);
  }

  HWY_INLINE std::uint64_t tests() const { return tests_; }

 private:
  HWY_INLINE parallel::Buffer<float>& memory_at(std::size_t level) {
    if (level == memory_.levels.size()) memory_.levels.emplace_back();
    return memory_.levels[level];
  }

  HWY_INLINE const std::uint64_t& start_of(Site seeker) const {
    return job_.destination.starts[job_.problem.seekers.row_of(seeker)];
  }

  /// Only the smaller half is a call of its own, which keeps the levels few.
  void descend(const Focus<kFields>& focus, const Cloud<kFields>& spare, Cloud<kFields> seekers,
               Cloud<kFields> candidates, const Cloud<kFields>& room, std::size_t level) {
    const std::size_t leaf = job_.only_counts ? kSeekersInLeaf : kSeekersInLeaf * 2 / 3;
    while (true) {
      if (seekers.size <= leaf) prefetch_starts(seekers);
      const auto box = Bounds<kFields>::of(seekers);
      candidates = keep_near(candidates, box, focus.reach_of_largest(box), room);
      if (candidates.size > kCrowd + 4 * seekers.size) seekers = near_crowd(focus, seekers, candidates);
      if (candidates.size == 0 || seekers.size == 0) return;
      if (seekers.size <= leaf) break;
      if (focus.is_too_wide_for(box, seekers.size))
        return focus_on({seekers.sites(), seekers.size}, {candidates.sites(), candidates.size}, level);
      const std::size_t field = box.widest_field();
      if (box.low[field] == box.high[field]) break;
      const auto halves = part(seekers, field, pivot_of(seekers, box, field), spare);
      const std::size_t smaller = halves[0].size < halves[1].size ? 0 : 1;
      if (halves[smaller].size > 0)
        descend(focus, spare, halves[smaller], candidates,
                Cloud<kFields>::in(memory_at(level), candidates.size), level + 1);
      seekers = halves[1 - smaller];
    }
    job_.only_counts ? test<false>(focus, seekers, candidates) : test<true>(focus, seekers, candidates);
  }

  HWY_INLINE void prefetch_starts(const Cloud<kFields>& seekers) const {
    for (const Site site : std::span(seekers.sites(), seekers.size)) __builtin_prefetch(&start_of(site));
  }

  /// The seekers that reach the box of the candidates. Their own box may reach a crowd that none of them
  /// does.
  static HWY_NOINLINE Cloud<kFields> near_crowd(const Focus<kFields>& focus, const Cloud<kFields> seekers,
                                                const Cloud<kFields>& candidates) {
    const Members<kFields> following(seekers, seekers.size);
    const auto box = Bounds<kFields>::of(candidates);
    seekers.pad();
    const Cloud<kFields> near = keep_near(seekers, box, focus.reach_of_largest(box), seekers);
    following.store(seekers, seekers.size);
    return near;
  }

  template <bool kKeeps>
  HWY_NOINLINE void test(const Focus<kFields> focus, const Cloud<kFields> seekers,
                         const Cloud<kFields> candidates) {
    memory_.found.reset(kSitesInBatch + candidates.size);
    Site* const found = memory_.found.data();
    const Wanted wanted = job_.problem.wanted;
    std::array<std::size_t, kSeekersInLeaf + 1> starts;
    starts[0] = 0;
    // To count a seeker with the rest is quicker than to look out for it.
    const std::size_t own_hits = !kKeeps && wanted == Wanted::others ? 1 : 0;
    const Row* const neighbors = job_.destination.neighbors.data();
    for (std::size_t k = 0, rows = 0; k < seekers.size; ++k) {
      const Site site = seekers.sites()[k];
      Seeker<kFields> seeker{{}, hn::Set(di, wanted == Wanted::all ? -1 : static_cast<std::int32_t>(site))};
      for (std::size_t field = 0; field < kFields; ++field)
        seeker.fields[field] = hn::Set(df, seekers.field(field)[k]);
      for (std::size_t line = 0; kKeeps && line < lines_of_row_; ++line)
        __builtin_prefetch(neighbors + start_of(site) + kRowsInLine * line, 1);
      const std::size_t first = wanted == Wanted::later ? count_up_to(candidates, site) : 0;
      Site* const row = kKeeps ? found + starts[rows] : found;
      const auto [count, is_sure] = scan<kKeeps>(focus, seeker, candidates, first, row);
      starts[rows + 1] = starts[rows] + (HWY_LIKELY(is_sure && !focus.may_drop_seekers())
                                             ? count - own_hits
                                             : settle(focus, seeker, site, candidates, first, row));
      tests_ += candidates.size - first;
      ++rows;
      if (rows < kSeekersInLeaf && (!kKeeps || starts[rows] < kSitesInBatch) && k + 1 < seekers.size)
        continue;
      job_.receive({{seekers.sites() + (k + 1 - rows), rows}, starts.data(), kKeeps ? found : nullptr});
      rows = 0;
    }
  }

  /// A binary search without a branch to mispredict.
  static HWY_INLINE std::size_t count_up_to(const Cloud<kFields>& candidates, Site site) {
    const Site* const sites = candidates.sites();
    std::size_t below = 0;
    for (std::size_t left = candidates.size; left > 1; left -= left / 2)
      below += left / 2 & -static_cast<std::size_t>(sites[below + left / 2] <= site);
    return below + static_cast<std::size_t>(sites[below] <= site);
  }

  /// How many candidates from `first` on the floats accept, and whether they are sure of all.
  template <bool kKeeps>
  static HWY_INLINE std::pair<std::size_t, bool> scan(const Focus<kFields>& focus,
                                                      const Seeker<kFields>& seeker,
                                                      const Cloud<kFields>& candidates, std::size_t first,
                                                      Site* row) {
    std::size_t count = 0;
    // As a whole number, a negative depth is larger than any other.
    auto least_depth = hn::Set(du, ~0U);
    Floats doubt_signs = hn::Zero(df);
    Ints negated_counts = hn::Zero(di);
#pragma GCC unroll 2
    for (std::size_t k = first; k < candidates.size; k += kLanes) {
      const Members<kFields> others(candidates, k);
      const auto [depth, doubt] = seeker.depth(focus, others);
      if constexpr (Focus<kFields>::kHasSizes) {
        doubt_signs = hn::Or(doubt_signs, hn::AndNot(depth, depth - doubt));
      } else {
        least_depth = hn::Min(least_depth, hn::BitCast(du, depth));
      }
      if constexpr (kKeeps) {
        count +=
            store_chosen(hn::BitCast(di, others.columns.back()), seeker.hits(depth, others), row + count);
      } else {
        negated_counts += hn::VecFromMask(di, is_hit(depth));
      }
    }
    if constexpr (!kKeeps)
      count = -static_cast<std::uint32_t>(hn::GetLane(hn::SumOfLanes(di, negated_counts)));
    if constexpr (Focus<kFields>::kHasSizes)
      return {count, hn::AllFalse(di, hn::BitCast(di, doubt_signs) < hn::Zero(di))};
    return {count, hn::AllFalse(du, least_depth < hn::BitCast(du, focus.doubt(focus.common_reach())))};
  }

  /// The same row again, with the exact rule for each doubt.
  HWY_NOINLINE std::size_t settle(const Focus<kFields>& focus, const Seeker<kFields> seeker, Site site,
                                  const Cloud<kFields> candidates, std::size_t first, Site* row) const {
    std::size_t count = 0;
    for (std::size_t k = first; k < candidates.size; k += kLanes) {
      const Members<kFields> others(candidates, k);
      const auto [depth, doubt] = seeker.depth(focus, others);
      Lanes hits = seeker.hits(depth, others);
      if (const Lanes doubtful = hn::And(hits, hn::RebindMask(di, depth < doubt));
          !hn::AllFalse(di, doubtful)) {
        std::array<std::uint32_t, kLanes> lanes;
        const std::size_t doubts = store_chosen(hn::Iota(di, 0), doubtful, lanes.data());
        for (const std::uint32_t lane : std::span(lanes).first(doubts)) {
          const bool is_accepted = job_.problem.accepts(site, candidates.sites()[k + lane]);
          hits = hn::And(hits,
                         hn::Iota(di, 0) != hn::Set(di, is_accepted ? -1 : static_cast<std::int32_t>(lane)));
        }
      }
      count += store_chosen(hn::BitCast(di, others.columns.back()), hits, row + count);
    }
    return count;
  }

  const SieveJob& job_;
  SieveMemory& memory_;
  /// How many cache lines a usual row of the destination lies in.
  std::size_t lines_of_row_;
  std::uint64_t tests_ = 0;
};

template <std::size_t kFields>
std::uint64_t sift_fields(const SieveJob& job, std::span<const Site> seekers,
                          std::span<const Site> candidates, SieveMemory& memory) {
  Sieve<kFields> sieve(job, memory);
  sieve.focus_on(seekers, candidates, 0);
  return sieve.tests();
}

}  // namespace carom::lists::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::lists {

std::uint64_t sift(const SieveJob& job, std::span<const Site> seekers, std::span<const Site> candidates,
                   SieveMemory& memory) {
  const auto has_one_radius = [](const Sites& sites) {
    return sites.least_radius() == sites.largest_radius();
  };
  const bool has_one_reach = has_one_radius(job.problem.seekers) && has_one_radius(job.problem.candidates);
  return (has_one_reach ? CAROM_KERNEL(sift_fields<3>) : CAROM_KERNEL(sift_fields<4>))(job, seekers,
                                                                                       candidates, memory);
}

}  // namespace carom::lists
#endif
