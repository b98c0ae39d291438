#include "hash/tile.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>

namespace carom::hash {
namespace {

/// Each class after the first holds sizes up to twice those of the one before, on each axis.
constexpr unsigned kLevelBits = 3;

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

}  // namespace

template <Shape S>
void Tile<S>::arrange(std::size_t residents, bool two_sets) {
  const std::span<const Copy<S>> all(copies_);
  const Bounds<S> bounds = bounds_of(all.first(residents));
  const std::array<float, kSizes<S>> limits = first_class_limits(bounds, residents);
  class_count_ = 0;
  if (!two_sets && std::equal(limits.begin(), limits.end(), bounds.high.begin() + 3, std::greater_equal())) {
    builder_.build(all.first(residents), bounds, add_class());
  } else {
    classify(all.first(residents), limits);
  }
  gridded_count_ = class_count_;
  const std::span<Copy<S>> oversize = std::span<Copy<S>>(copies_).subspan(residents);
  const std::span<Copy<S>> second_set = std::ranges::partition(
      oversize, [](const Copy<S>& copy) { return (copy.member.flags & kSecondSet) == 0; });
  for (const std::span<Copy<S>> set : {oversize.first(oversize.size() - second_set.size()), second_set}) {
    if (!set.empty()) builder_.build_unsorted(set, add_class());
  }
}

/// A counting sort by size, and by set, so that no time goes on pairs within a set that are not wanted.
template <Shape S>
void Tile<S>::classify(std::span<const Copy<S>> residents, const std::array<float, kSizes<S>>& limits) {
  std::array<std::uint32_t, (2U << (kLevelBits * kSizes<S>)) + 1> starts{};
  class_of_.reset(residents.size());
  for (std::size_t k = 0; k < residents.size(); ++k) {
    unsigned key = (residents[k].member.flags & kSecondSet) != 0 ? 1 : 0;
    for (std::size_t axis = 0; axis < kSizes<S>; ++axis) {
      key |= level_of(residents[k].fields[3 + axis], limits[axis]) << (1 + kLevelBits * axis);
    }
    class_of_[k] = static_cast<std::uint16_t>(key);
    ++starts[key + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  by_class_.reset(residents.size());
  auto next = starts;
  for (std::size_t k = 0; k < residents.size(); ++k) by_class_[next[class_of_[k]]++] = residents[k];

  for (std::size_t key = 0; key + 1 < starts.size(); ++key) {
    const std::span<const Copy<S>> copies(by_class_.data() + starts[key], by_class_.data() + starts[key + 1]);
    if (!copies.empty()) builder_.build(copies, bounds_of(copies), add_class());
  }
}

template <Shape S>
Grid<S>& Tile<S>::add_class() {
  if (class_count_ == classes_.size()) classes_.emplace_back();
  return classes_[class_count_++];
}

template <Shape S>
std::size_t Tile<S>::clump_size() const {
  // Binning a member again costs about as much as this many tests in floats, or a tenth as many exact ones.
  constexpr float kTestsWorthRebinning = 80;
  constexpr float kExactTestCost = 10;
  for (std::size_t k = 0; k < gridded_count_; ++k) {
    const Grid<S>& grid = classes_[k];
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
  for (std::size_t k = 0; k < gridded_count_; ++k) {
    tests += static_cast<double>(copies_.size()) * classes_[k].run_length;
  }
  return tests;
}

template <Shape S>
std::span<const typename Tile<S>::Scan> Tile<S>::plan_scans(std::size_t slots) {
  scans_.clear();
  for (std::size_t smaller = 0; smaller < gridded_count_; ++smaller) {
    for (std::size_t larger = smaller; larger < class_count_; ++larger) {
      if ((classes_[smaller].flags_of_all & classes_[larger].flags_of_all) != 0) continue;
      // Either of two gridded classes can search the other, and a search costs something even when it is in
      // vain.
      const Grid<S>* seekers = &classes_[larger];
      const Grid<S>* grid = &classes_[smaller];
      if (larger < gridded_count_ && grid->size() < seekers->size()) std::swap(seekers, grid);
      for (std::size_t first = 0; first < seekers->size(); first += slots) {
        scans_.push_back({seekers, {first, std::min(seekers->size(), first + slots)}, grid});
      }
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
