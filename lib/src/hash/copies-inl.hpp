// Loads copies into vectors, a field to a vector. Highway includes this once for each target.
#if defined(CAROM_HASH_COPIES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_HASH_COPIES_INL
#undef CAROM_HASH_COPIES_INL
#else
#define CAROM_HASH_COPIES_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstring>
#include <span>

#include "hash/cell_layout.hpp"
#include "hash/shape.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::hash::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::ScalableTag<float>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
inline constexpr FloatTag df;
inline constexpr IntTag di;
inline constexpr std::size_t kLanes = hn::MaxLanes(df);

template <Shape S>
using FieldVectors = std::array<Floats, kFields<S>>;

#if HWY_TARGET == HWY_SCALAR

template <class Address>
HWY_INLINE std::array<Floats, 4> load_transposed(const Address& address) {
  std::array<float, 4> row;
  std::memcpy(row.data(), address(0), sizeof row);
  return {hn::Set(df, row[0]), hn::Set(df, row[1]), hn::Set(df, row[2]), hn::Set(df, row[3])};
}

#else

/// Rows `first`, `first` + 4, `first` + 8 and so on, one to each 128-bit block.
template <class Tag, class Address>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag d, const Address& address, std::size_t first) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return hn::LoadU(d, address(first));
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(d, load_blocks(half, address, first + hn::Lanes(half)),
                       load_blocks(half, address, first));
  }
}

/// Four floats from `address(lane)` for each lane. Several times quicker than four gathers.
template <class Address>
HWY_INLINE std::array<Floats, 4> load_transposed(const Address& address) {
  const Floats row0 = load_blocks(df, address, 0);
  const Floats row1 = load_blocks(df, address, 1);
  const Floats row2 = load_blocks(df, address, 2);
  const Floats row3 = load_blocks(df, address, 3);
  const Floats low02 = hn::InterleaveLower(df, row0, row2);
  const Floats low13 = hn::InterleaveLower(df, row1, row3);
  const Floats high02 = hn::InterleaveUpper(df, row0, row2);
  const Floats high13 = hn::InterleaveUpper(df, row1, row3);
  return {hn::InterleaveLower(df, low02, low13), hn::InterleaveUpper(df, low02, low13),
          hn::InterleaveLower(df, high02, high13), hn::InterleaveUpper(df, high02, high13)};
}

#endif

/// The fields of `*copy_at(lane)` for each lane.
template <Shape S, class CopyAt>
HWY_INLINE FieldVectors<S> load_fields(const CopyAt& copy_at) {
  const auto front = load_transposed([&](std::size_t lane) { return copy_at(lane)->fields.data(); });
  if constexpr (S == Shape::ball) {
    return front;
  } else {
    const auto back = load_transposed([&](std::size_t lane) { return copy_at(lane)->fields.data() + 2; });
    return {front[0], front[1], front[2], front[3], back[2], back[3]};
  }
}

/// The fields of the copies from `first` on. Lanes past the end repeat the last copy.
template <Shape S>
HWY_INLINE FieldVectors<S> load_fields(std::span<const Copy<S>> copies, std::size_t first) {
  const Copy<S>* from = copies.data() + first;
  const std::size_t left = copies.size() - first;
  if (HWY_LIKELY(left >= kLanes)) return load_fields<S>([=](std::size_t lane) { return from + lane; });
  return load_fields<S>([=](std::size_t lane) { return from + std::min(lane, left - 1); });
}

/// CellLayout::Axis::cell, as floats.
HWY_INLINE Floats cell_on(const CellLayout::Axis& axis, Floats x) {
  const Floats position = (x - hn::Set(df, axis.low)) * hn::Set(df, axis.per_width);
  return hn::Floor(hn::Clamp(position, hn::Zero(df), hn::Set(df, static_cast<float>(axis.cells - 1))));
}

HWY_INLINE Ints load_indices(const std::uint32_t* from) {
  return hn::LoadU(di, reinterpret_cast<const std::int32_t*>(from));
}

HWY_INLINE Ints broadcast(std::size_t index) { return hn::Set(di, static_cast<std::int32_t>(index)); }

HWY_INLINE void store_indices(Ints indices, std::uint32_t* to) {
  hn::StoreU(indices, di, reinterpret_cast<std::int32_t*>(to));
}

}  // namespace carom::hash::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
