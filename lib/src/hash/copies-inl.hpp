// Loads copies into vectors, a field to a vector. Highway includes this once for each target.
#if defined(CAROM_HASH_COPIES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_HASH_COPIES_INL
#undef CAROM_HASH_COPIES_INL
#else
#define CAROM_HASH_COPIES_INL
#endif

#include <hwy/highway.h>

#include <array>

#include <span>

#include "hash/cell_layout.hpp"
#include "hash/shape.hpp"
#include "simd/transpose-inl.hpp"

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

using simd::HWY_NAMESPACE::load_transposed;

/// The fields of `*copy_at(lane)` for each lane.
template <Shape S, class CopyAt>
HWY_INLINE FieldVectors<S> load_fields(const CopyAt& copy_at) {
  const auto front = load_transposed(df, [&](std::size_t lane) { return copy_at(lane)->fields.data(); });
  if constexpr (S == Shape::ball) {
    return front;
  } else {
    const auto back = load_transposed(df, [&](std::size_t lane) { return copy_at(lane)->fields.data() + 2; });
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
