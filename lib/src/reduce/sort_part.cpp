#include "reduce/sort_part.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "simd/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reduce/sort_part.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace carom::reduce::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Finishes the sort of pairs that are grouped by `i`, at most `longest` to a group that is not sorted yet. A
/// pair moves up by the number of smaller ones after it in its group, and down by the number of larger ones
/// before it.
void sort_groups(const std::uint32_t* firsts, const std::uint32_t* seconds, std::size_t longest,
                 std::span<Pair> sorted) {
  const hn::ScalableTag<std::int32_t> d;
  const auto load = [d](const std::uint32_t* from)
                        HWY_ATTR { return hn::LoadU(d, reinterpret_cast<const std::int32_t*>(from)); };
  for (std::size_t at = 0; at < sorted.size(); at += hn::Lanes(d)) {
    const auto i = load(firsts + at);
    const auto j = load(seconds + at);
    auto place = hn::Iota(d, 0);
    for (std::size_t step = 1; step < longest; ++step) {
      const auto smaller_after = hn::And(load(firsts + at + step) == i, load(seconds + at + step) < j);
      const auto larger_before = hn::And(load(firsts + at - step) == i, j < load(seconds + at - step));
      place = place - hn::VecFromMask(d, smaller_after) + hn::VecFromMask(d, larger_before);
    }
    HWY_ALIGN std::array<std::int32_t, hn::MaxLanes(d)> places;
    hn::Store(place, d, places.data());
    for (std::size_t lane = 0; lane < std::min(hn::Lanes(d), sorted.size() - at); ++lane) {
      (sorted.data() + at)[places[lane]] = {firsts[at + lane], seconds[at + lane]};
    }
  }
}

std::size_t longest_group_worth_comparing() { return 2 * hn::Lanes(hn::ScalableTag<std::int32_t>()); }

}  // namespace carom::reduce::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::reduce {

void PartSorter::sort_into(std::span<Pair> sorted, Row first_row, unsigned row_bits, std::size_t second_end) {
  if (sorted.empty()) return;
  // Vector comparisons are signed, and the counts of the short-row sort have 32 bits.
  const bool fits = std::max(second_end, sorted.size()) < std::size_t{1} << 31;
  if (!fits || !sort_short_rows(sorted, first_row, row_bits))
    sort_by_radix(sorted, first_row, row_bits, second_end);
}

/// One counting pass by `i`, then comparisons. The few rows that are much longer than the rest are sorted one
/// by one, since the comparisons cost as much for each pair as the longest row has. Gives up if they are
/// many.
bool PartSorter::sort_short_rows(std::span<Pair> sorted, Row first_row, unsigned row_bits) {
  row_starts_.assign(std::size_t{1} << row_bits, 0);
  std::uint32_t* starts = row_starts_.data();
  for (const Pair pair : input_) ++starts[pair.i - first_row];
  const std::size_t most_in_short_row =
      std::min(5 + 2 * sorted.size() / row_starts_.size(), CAROM_KERNEL(longest_group_worth_comparing)());
  std::uint32_t longest = 0;
  std::uint32_t next = 0;
  std::size_t in_long_rows = 0;
  long_rows_.clear();
  for (std::uint32_t& start : row_starts_) {
    if (start <= most_in_short_row) [[likely]] {
      longest = std::max(longest, start);
    } else {
      long_rows_.push_back({next, next + start});
      in_long_rows += start;
    }
    next += std::exchange(start, next);
  }
  if (3 * in_long_rows > sorted.size()) return false;

  // The comparisons read past both ends, where they must find a row that is no part of this one.
  const std::size_t rim = longest + 16;
  firsts_.reset(rim + sorted.size() + rim);
  seconds_.reset(firsts_.size());
  std::uint32_t* firsts = firsts_.data() + rim;
  std::uint32_t* seconds = seconds_.data() + rim;
  for (std::uint32_t* column : {firsts, seconds}) {
    std::fill_n(column - rim, rim, first_row - 1);
    std::fill_n(column + sorted.size(), rim, first_row - 1);
  }
  for (const Pair pair : input_) {
    const std::uint32_t at = starts[pair.i - first_row]++;
    firsts[at] = pair.i;
    seconds[at] = pair.j;
  }
  for (const auto [begin, end] : long_rows_) std::sort(seconds + begin, seconds + end);
  CAROM_KERNEL(sort_groups)(firsts, seconds, longest, sorted);
  return true;
}

void PartSorter::sort_by_radix(std::span<Pair> sorted, Row first_row, unsigned row_bits,
                               std::size_t second_end) {
  const auto second_bits = static_cast<unsigned>(std::bit_width(second_end - 1));
  const unsigned widest = std::min(static_cast<unsigned>(std::bit_width(sorted.size())), 11U);
  const unsigned passes = (row_bits + second_bits + widest - 1) / widest;
  const unsigned bits = (row_bits + second_bits + passes - 1) / passes;
  std::span<Pair> from(input_);
  std::span<Pair> to = sorted;
  for (unsigned pass = 0; pass < passes; ++pass, std::swap(from, to)) {
    const auto digit = [=](Pair pair) {
      return (std::uint64_t{pair.i - first_row} << second_bits | pair.j) >> (pass * bits) &
             ((1U << bits) - 1);
    };
    digit_starts_.assign(std::size_t{1} << bits, 0);
    std::size_t* starts = digit_starts_.data();
    for (const Pair pair : from) ++starts[digit(pair)];
    std::exclusive_scan(digit_starts_.begin(), digit_starts_.end(), starts, std::size_t{0});
    for (const Pair pair : from) to[starts[digit(pair)]++] = pair;
  }
  if (from.data() != sorted.data()) std::ranges::copy(from, sorted.begin());
}

}  // namespace carom::reduce
#endif
