#include "hash/widen.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "parallel/simd_target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hash/widen.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace carom::hash::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

const std::byte* address(const Column& column, std::size_t row) {
  return column.data() + static_cast<std::ptrdiff_t>(row) * column.stride();
}

template <class T>
void widen_numbers(const Column& column, Row first, std::size_t count, double* out) {
  const std::byte* from = address(column, first);
  const std::ptrdiff_t stride = column.stride();
  if (std::same_as<T, double> && stride == sizeof(T)) return void(std::memcpy(out, from, count * sizeof(T)));
#pragma GCC unroll 4
  for (std::size_t k = 0; k < count; ++k) {
    T value;
    std::memcpy(&value, from + static_cast<std::ptrdiff_t>(k) * stride, sizeof value);
    out[k] = value;
  }
}

void widen_column(const Column& column, Row first, std::size_t count, double* out) {
  if (column.kind() == Column::Kind::doubles) return widen_numbers<double>(column, first, count, out);
  if (column.kind() == Column::Kind::floats) return widen_numbers<float>(column, first, count, out);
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

template <Shape S>
void widen(const Columns<S>& first, const Columns<S>& second, const Members& members, std::size_t begin,
           std::size_t end, Block<S>& block) {
  const auto columns_of = [&](Member m) -> const auto& {
    return (m.flags & kSecondSet) != 0 ? second : first;
  };
  block.size = end - begin;
  for (auto& field : block.fields) std::fill(field.begin() + block.size, field.end(), 0);
  if (members.are_consecutive(begin, end)) {
    return CAROM_KERNEL(widen_rows<S>)(columns_of(members[begin]), members[begin], block);
  }
  for (std::size_t k = 0; k < block.size; ++k) {
    const Member member = block.members[k] = members[begin + k];
    const Columns<S>& columns = columns_of(member);
    for (std::size_t field = 0; field < kFields<S>; ++field)
      block.fields[field][k] = columns[field][member.row];
  }
}

template void widen(const Columns<Shape::ball>&, const Columns<Shape::ball>&, const Members&, std::size_t,
                    std::size_t, Block<Shape::ball>&);
template void widen(const Columns<Shape::box>&, const Columns<Shape::box>&, const Members&, std::size_t,
                    std::size_t, Block<Shape::box>&);

}  // namespace carom::hash
#endif
