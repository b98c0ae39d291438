#include "hash/row_reader.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "geometry/column_layout.hpp"
#include "simd/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hash/row_reader.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace carom::hash::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using detail::ColumnLayout;

template <class T>
void widen_numbers(ColumnLayout column, Row first, std::size_t count, double* out) {
  const std::byte* from = column.address(first);
  if (column.stride == sizeof(T)) {
    // The next block, which then arrives while this one is binned.
    for (std::size_t at = 0; at < count * sizeof(T); at += 64)
      __builtin_prefetch(from + count * sizeof(T) + at);
    if (std::same_as<T, double>) return void(std::memcpy(out, from, count * sizeof(T)));
  }
#pragma GCC unroll 4
  for (std::size_t k = 0; k < count; ++k) {
    T value;
    std::memcpy(&value, from + static_cast<std::ptrdiff_t>(k) * column.stride, sizeof value);
    out[k] = value;
  }
}

void widen_column(const Column& column, Row first, std::size_t count, double* out) {
  const ColumnLayout layout(column);
  if (layout.kind == ColumnLayout::Kind::doubles) return widen_numbers<double>(layout, first, count, out);
  if (layout.kind == ColumnLayout::Kind::floats) return widen_numbers<float>(layout, first, count, out);
  std::fill_n(out, count, column[0]);
}

template <Shape S>
void widen_rows(const Columns<S>& columns, Member first, Block<S>& block) {
  for (std::size_t field = 0; field < kFields<S>; ++field) {
    widen_column(columns[field], first.row, block.size, block.fields[field].data());
  }
  const hn::ScalableTag<std::uint64_t> d;
  static_assert(std::endian::native == std::endian::little, "the row must be a Member's low half");
  auto members = hn::Iota(d, 0) + hn::Set(d, std::bit_cast<std::uint64_t>(first));
  for (std::size_t k = 0; k < block.size; k += hn::Lanes(d)) {
    hn::StoreU(members, d, reinterpret_cast<std::uint64_t*>(&block.members[k]));
    members += hn::Set(d, hn::Lanes(d));
  }
}

}  // namespace carom::hash::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::hash {
namespace {

using detail::ColumnLayout;

/// So tight a loop keeps many cache misses in flight.
template <class T>
void gather_numbers(ColumnLayout column, std::span<const Member> members, double* out) {
  for (const Member member : members) {
    T value;
    std::memcpy(&value, column.address(member.row), sizeof value);
    *out++ = value;
  }
}

/// Rows a few cache lines from the one before are as good as consecutive.
std::size_t count_scattered(std::span<const Member> members) {
  constexpr Row kNear = 32;
  std::size_t scattered = 0;
  for (std::size_t k = 1; k < members.size(); ++k)
    scattered += members[k].row - members[k - 1].row > kNear ? 1 : 0;
  return scattered;
}

void gather_column(const Column& column, std::span<const Member> members, double* out) {
  const ColumnLayout layout(column);
  if (layout.kind == ColumnLayout::Kind::doubles) return gather_numbers<double>(layout, members, out);
  if (layout.kind == ColumnLayout::Kind::floats) return gather_numbers<float>(layout, members, out);
  std::fill_n(out, members.size(), column[0]);
}

}  // namespace

template <Shape S>
void RowReader<S>::read(const Members& members, std::size_t begin, std::size_t end, Block<S>& block) const {
  constexpr std::size_t kMostLanes = 8;
  block.size = end - begin;
  for (std::size_t k = block.size; k % kMostLanes != 0; ++k) {
    for (auto& field : block.fields) field[k] = 0;
    block.members[k] = {};
  }
  if (members.are_consecutive(begin, end))
    return CAROM_KERNEL(widen_rows<S>)(set_of(members[begin]), members[begin], block);
  if (members.are_rows()) {
    for (std::size_t k = 0; k < block.size; ++k) block.members[k] = members[begin + k];
  } else {
    std::ranges::copy(members.list().subspan(begin, block.size), block.members.begin());
  }
  is_packed_.load(std::memory_order_acquire) ? gather_from_packed(block) : gather_from_columns(block);
}

template <Shape S>
void RowReader<S>::gather_from_columns(Block<S>& block) const {
  for (std::size_t from = 0, to = 0; from < block.size; from = to) {
    const Member member = block.members[from];
    while (to < block.size && ((block.members[to].flags ^ member.flags) & kSecondSet) == 0) ++to;
    for (std::size_t field = 0; field < kFields<S>; ++field) {
      gather_column(set_of(member)[field], std::span(block.members).subspan(from, to - from),
                    &block.fields[field][from]);
    }
  }
  // Packing a row costs about a fifth of a scattered read, and gains nothing while all rows fit in the cache.
  constexpr std::size_t kRowsInCache = 50'000;
  const std::size_t worth_packing = row_count_ / 5;
  const std::size_t scattered = count_scattered(std::span(block.members).first(block.size));
  const std::size_t before = scattered_reads_.fetch_add(scattered, std::memory_order_relaxed);
  if (row_count_ > kRowsInCache && before <= worth_packing && worth_packing < before + scattered) pack();
}

template <Shape S>
void RowReader<S>::gather_from_packed(Block<S>& block) const {
  std::array<const std::array<double, kFields<S>>*, kBlockSize> rows;
  for (std::size_t k = 0; k < block.size; ++k) {
    const Member member = block.members[k];
    rows[k] = &packed_[member.row + ((member.flags & kSecondSet) != 0 ? second_start_ : 0)];
    __builtin_prefetch(rows[k]);
  }
  for (std::size_t k = 0; k < block.size; ++k) {
    for (std::size_t field = 0; field < kFields<S>; ++field) block.fields[field][k] = (*rows[k])[field];
  }
}

/// Other threads go on reading the columns meanwhile.
template <Shape S>
void RowReader<S>::pack() const {
  packed_.reset(row_count_);
  const auto pack_set = [&](const Columns<S>& columns, std::size_t start, std::size_t count) {
    team_.for_each_block(count, 32 * kBlockSize, [&](std::size_t begin, std::size_t end, std::size_t) {
      Block<S> block;
      for (; begin < end; begin += kBlockSize) {
        block.size = std::min(kBlockSize, end - begin);
        CAROM_KERNEL(widen_rows<S>)(columns, {static_cast<Row>(begin), 0}, block);
        for (std::size_t k = 0; k < block.size; ++k) {
          for (std::size_t field = 0; field < kFields<S>; ++field)
            packed_[start + begin + k][field] = block.fields[field][k];
        }
      }
    });
  };
  pack_set(sets_[0], 0, second_start_);
  pack_set(sets_[1], second_start_, row_count_ - second_start_);
  is_packed_.store(true, std::memory_order_release);
}

template class RowReader<Shape::ball>;
template class RowReader<Shape::box>;

}  // namespace carom::hash
#endif
