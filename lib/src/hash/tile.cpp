#include "hash/tile.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <functional>
#include <numeric>

namespace carom::hash {
namespace {

/// Each class after the first holds sizes up to twice those of the one before, on each axis.
constexpr unsigned kLevelBits = 3;
/// Members of one of these kinds never pair, wherever they are.
constexpr Flags kKinds = kSecondSet | kPoint;
static_assert(kPoint == 2 * kSecondSet);

/// The distance between neighbors if `count` members filled their box evenly, be it a block, a sheet or a
/// rod.
template <Shape S>
float mean_spacing(const Bounds<S>& bounds, std::size_t count) {
  std::array<float, 3> length{};
  for (std::size_t axis = 0; axis < 3; ++axis) length[axis] = bounds.high[axis] - bounds.low[axis];
  std::ranges::sort(length, std::greater());
  const float share = length[0] / static_cast<float>(count);
  return std::max({share, std::sqrt(share * length[1]), std::cbrt(share * length[1] * length[2])});
}

/// The largest sizes of the first class. Nothing is gained by parting members that are all of much the same
/// size, or all smaller than the gaps between them.
template <Shape S>
std::array<float, kSizes<S>> first_class_limits(const Bounds<S>& bounds, std::size_t count) {
  const float least = std::max(0.5F * mean_spacing(bounds, count), kSlack);
  std::array<float, kSizes<S>> limits{};
  for (std::size_t axis = 0; axis < kSizes<S>; ++axis)
    limits[axis] = std::max(1.5F * bounds.low[3 + axis], least);
  return limits;
}

/// How often `limit` must double to reach `size`, from the exponent bits of the two.
unsigned level_of(float size, float limit) {
  const std::int32_t excess = std::bit_cast<std::int32_t>(size) - std::bit_cast<std::int32_t>(limit);
  return static_cast<unsigned>(std::clamp((excess + (1 << 23) - 1) >> 23, 0, (1 << kLevelBits) - 1));
}

/// Whether two classes together reach in quite other proportions than the second does alone, as crossed
/// needles do.
template <Shape S>
bool differ_in_shape(const Grid<S>& seekers, const Grid<S>& grid) {
  const auto growth = [&](std::size_t axis) { return 1 + seekers.largest(axis) / grid.largest(axis); };
  const auto [least, most] = std::minmax({growth(0), growth(1), growth(2)});
  return most > 8 * least;
}

/// Whether a scan could take hundreds of tests for each member of the two.
template <Shape S>
bool are_crowds(const Grid<S>& seekers, const Grid<S>& grid) {
  constexpr float kTestsForEachMember = 256;
  auto in_reach = static_cast<float>(grid.size());
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const float reach = 2 * (seekers.largest(axis) + grid.largest(axis));
    in_reach *= reach / std::max(reach, grid.bounds.high[axis] - grid.bounds.low[axis]);
  }
  return static_cast<float>(seekers.size()) * std::max(in_reach, grid.run_length) >
         kTestsForEachMember * static_cast<float>(seekers.size() + grid.size());
}

}  // namespace

template <Shape S>
void Tile<S>::arrange(std::size_t residents, bool has_kinds) {
  const std::span<const Copy<S>> all(copies_);
  const Bounds<S> bounds = bounds_of(all.first(residents));
  const std::array<float, kSizes<S>> limits = first_class_limits(bounds, residents);
  grids_used_ = 0;
  classes_.clear();
  pairings_.clear();
  crowds_.clear();
  if (!has_kinds && std::equal(limits.begin(), limits.end(), bounds.high.begin() + 3, std::greater_equal())) {
    add_class(all.first(residents), bounds);
  } else {
    classify(all.first(residents), limits);
  }
  // Each resident is in exactly one class.
  assert(std::accumulate(classes_.begin(), classes_.end(), std::size_t{0},
                         [](std::size_t sum, const SizeClass& one) { return sum + one.grid->size(); }) ==
         residents);
  add_oversize(std::span<Copy<S>>(copies_).subspan(residents));
}

/// A counting sort by size, and by the flags of kKinds, so that no time goes on pairs that are not wanted.
template <Shape S>
void Tile<S>::classify(std::span<const Copy<S>> residents, const std::array<float, kSizes<S>>& limits) {
  // Members take turns at several counters for each class, or each would wait for the one before.
  constexpr std::size_t kTurns = S == Shape::ball ? 4 : 1;
  constexpr std::size_t kClasses = 4U << (kLevelBits * kSizes<S>);
  std::array<std::uint32_t, kTurns * kClasses + 1> starts{};
  class_of_.reset(residents.size());
  std::uint16_t* const counters = class_of_.data();
  for (std::size_t k = 0; k < residents.size(); ++k) {
    unsigned key = (residents[k].member.flags & kKinds) / kSecondSet;
    for (std::size_t axis = 0; axis < kSizes<S>; ++axis) {
      key |= level_of(residents[k].fields[3 + axis], limits[axis]) << (2 + kLevelBits * axis);
    }
    counters[k] = static_cast<std::uint16_t>(key * kTurns + k % kTurns);
    ++starts[counters[k] + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  by_class_.reset(residents.size());
  Copy<S>* const sorted = by_class_.data();
  auto next = starts;
  for (std::size_t k = 0; k < residents.size(); ++k) sorted[next[counters[k]]++] = residents[k];
  for (std::size_t key = 0; key < kClasses; ++key) {
    const std::span<const Copy<S>> copies(sorted + starts[key * kTurns], sorted + starts[(key + 1) * kTurns]);
    if (!copies.empty()) add_class(copies, bounds_of(copies));
  }
}

template <Shape S>
void Tile<S>::add_class(std::span<const Copy<S>> copies, const Bounds<S>& bounds) {
  Grid<S>& grid = spare_grid();
  builder_.build(copies, bounds, bounds, grid);
  const SizeClass added{copies, &grid};
  pair_up(added, added);
  for (const SizeClass& other : classes_) {
    // Either class can search the other, and each search costs something even when it is in vain.
    const auto [few, many] = std::minmax(
        added, other, [](const auto& a, const auto& b) { return a.copies.size() < b.copies.size(); });
    pair_up(few, {many.copies, &grid_to_search(many, *few.grid)});
  }
  classes_.push_back(added);
}

template <Shape S>
void Tile<S>::add_oversize(std::span<Copy<S>> oversize) {
  const std::span<Copy<S>> second_set = std::ranges::partition(
      oversize, [](const Copy<S>& copy) { return (copy.member.flags & kSecondSet) == 0; });
  for (const std::span<Copy<S>> set : {oversize.first(oversize.size() - second_set.size()), second_set}) {
    if (set.empty()) continue;
    Grid<S>& seekers = spare_grid();
    builder_.build_unsorted(set, seekers);
    seekers.bounds = bounds_of<S>(set);
    for (const SizeClass& sought : classes_) pair_up({set, &seekers}, sought);
  }
}

template <Shape S>
void Tile<S>::pair_up(const SizeClass& seekers, const SizeClass& sought) {
  if ((seekers.grid->flags_of_all & sought.grid->flags_of_all) != 0) return;
  if (seekers.grid != sought.grid && are_crowds(*seekers.grid, *sought.grid)) {
    crowds_.push_back({seekers.copies, sought.copies});
  } else {
    pairings_.push_back({seekers.grid, {0, seekers.grid->size()}, sought.grid});
  }
}

/// A class's own grid, or a second one where that would serve many seekers badly.
template <Shape S>
const Grid<S>& Tile<S>::grid_to_search(const SizeClass& sought, const Grid<S>& seekers) {
  const bool many_seekers = 4 * seekers.size() > sought.copies.size() && seekers.size() > 256;
  if (!many_seekers || !differ_in_shape(seekers, *sought.grid)) return *sought.grid;
  Grid<S>& grid = spare_grid();
  builder_.build(sought.copies, sought.grid->bounds, seekers.bounds, grid);
  return grid;
}

template <Shape S>
Grid<S>& Tile<S>::spare_grid() {
  if (grids_used_ == grids_.size()) grids_.emplace_back();
  return grids_[grids_used_++];
}

template <Shape S>
std::size_t Tile<S>::clump_size() const {
  // Binning a member again costs about as much as this many tests in floats, or a tenth as many exact ones.
  constexpr float kTestsWorthRebinning = 80;
  constexpr float kExactTestCost = 10;
  for (const SizeClass& size_class : classes_) {
    const Grid<S>& grid = *size_class.grid;
    const float share = static_cast<float>(grid.size()) / static_cast<float>(copies_.size());
    const float cost = grid.largest(0) < 2 * kSlack ? kExactTestCost : 1;
    if (share * grid.run_length * cost < kTestsWorthRebinning) continue;
    const auto too_coarse = [&](const CellLayout::Axis& axis) {
      return 8 * grid.bounds.low[size_field<S>(axis.field)] * axis.per_width < 1;
    };
    if (std::ranges::any_of(grid.layout.axes, too_coarse)) return static_cast<std::size_t>(grid.run_length);
  }
  return 0;
}

template <Shape S>
double Tile<S>::tests() const {
  double tests = 0;
  for (const Scan& pairing : pairings_)
    tests += static_cast<double>(pairing.slots.end) * pairing.grid->run_length;
  return tests;
}

template <Shape S>
std::span<const typename Tile<S>::Scan> Tile<S>::plan_scans(std::size_t slots) {
  scans_.clear();
  for (const auto& [seekers, all, grid] : pairings_) {
    for (std::size_t first = 0; first < all.end; first += slots) {
      scans_.push_back({seekers, {first, std::min(all.end, first + slots)}, grid});
    }
  }
  return scans_;
}

template <Shape S>
void Tile<S>::run(const Scan& scan, Settler<S>& settler) {
  if (scan.seekers == scan.grid) return scan_within(*scan.grid, scan.slots, settler);
  scan_across(*scan.seekers, scan.slots, *scan.grid, settler);
}

template class Tile<Shape::ball>;
template class Tile<Shape::box>;

}  // namespace carom::hash
