#include "hash/place.hpp"

#include "simd/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hash/place.cpp"
#include <hwy/foreach_target.h>

#include "simd/compress-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::hash::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using DoubleTag = hn::ScalableTag<double>;
using Doubles = hn::Vec<DoubleTag>;

/// Tiling::tiles_from_origin. The product is exact, so fusing it changes nothing.
HWY_INLINE Doubles tiles_from_origin(const Tiling& tiling, Doubles x, std::size_t axis) {
  const DoubleTag d;
  return hn::Floor(hn::MulAdd(x, hn::Set(d, tiling.per_width[axis]), hn::Set(d, Tiling::kShift)));
}

/// Tiling::index less Tiling::kMiddle.
HWY_INLINE Doubles tiles_from_middle(const Tiling& tiling, Doubles from_origin, std::size_t axis) {
  const DoubleTag d;
  return hn::Clamp(from_origin - hn::Set(d, tiling.middle[axis]), hn::Set(d, -1.0 * Tiling::kMiddle),
                   hn::Set(d, Tiling::kRim - Tiling::kMiddle));
}

template <Shape S>
HWY_INLINE void list_crossing(Placement<S>& placement, std::size_t count) {
  const hn::ScalableTag<std::int32_t> d;
  std::size_t crossing = 0;
  for (std::size_t k = 0; k < count; k += hn::Lanes(d)) {
    const auto index = hn::Iota(d, 0) + hn::Set(d, static_cast<std::int32_t>(k));
    const auto crosses = hn::And(hn::Load(d, &placement.crossed[k]) > hn::Zero(d), index < hn::Set(d, count));
    crossing += simd::HWY_NAMESPACE::store_chosen(index, crosses, &placement.crossing[crossing]);
  }
  placement.crossing_count = crossing;
}

template <Shape S>
void place_block(const Block<S>& block, const Tiling& shared_tiling, Placement<S>& placement) {
  const DoubleTag d;
  const hn::RebindToUnsigned<DoubleTag> du;
  const hn::Rebind<float, DoubleTag> df;
  const hn::Rebind<std::int32_t, DoubleTag> di;
  const Tiling tiling = shared_tiling;
  const Vec3 per_unit{1 / tiling.unit.x, 1 / tiling.unit.y, 1 / tiling.unit.z};
  const std::size_t count = block.size;

  for (std::size_t k = 0; k < count; k += hn::Lanes(d)) {
    std::array<hn::Vec<decltype(df)>, kFields<S>> local;
    auto key = hn::Zero(du);
    auto crossed = hn::Zero(d);
    auto resides = hn::FirstN(d, hn::Lanes(d));
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Doubles center = hn::Load(d, &block.fields[axis][k]);
      const Doubles size = hn::Load(d, &block.fields[size_field<S>(axis)][k]);
      resides = hn::And(resides, size <= hn::Set(d, Tiling::kLargestResident * tiling.width[axis]));

      const Doubles tiles = tiles_from_origin(tiling, center - size, axis);
      const Doubles first = tiles_from_middle(tiling, tiles, axis);
      const Doubles last = tiles_from_middle(tiling, tiles_from_origin(tiling, center + size, axis), axis);
      crossed = hn::MulAdd(last - first, hn::Set(d, 1 << axis), crossed);
      // Adding 2^52 leaves a whole number in the low bits.
      const auto index =
          hn::And(hn::BitCast(du, first + hn::Set(d, 0x1p52 + Tiling::kMiddle)), hn::Set(du, Tiling::kRim));
      key = hn::Or(key, hn::ShiftLeftSame(index, static_cast<int>(axis * kIndexBits)));

      const Doubles scale = hn::Set(d, per_unit[axis]);
      local[axis] = hn::DemoteTo(df, hn::NegMulAdd(tiles, hn::Set(d, tiling.width[axis]), center) * scale);
      if (axis < kSizes<S>) local[3 + axis] = hn::DemoteTo(df, size * scale);
    }
    hn::Store(hn::IfThenElseZero(hn::RebindMask(du, resides), key), du, &placement.keys[k]);
    hn::Store(hn::DemoteTo(di, hn::IfThenElseZero(resides, crossed)), di, &placement.crossed[k]);
    hn::StoreInterleaved4(local[0], local[1], local[2], local[3], df, placement.fields[k].data());
    if constexpr (S == Shape::box)
      hn::StoreInterleaved2(local[4], local[5], df, placement.more_fields[k].data());
  }
  list_crossing(placement, count);
}

}  // namespace carom::hash::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::hash {

template <Shape S>
void place(const Block<S>& block, const Tiling& tiling, Placement<S>& placement) {
  CAROM_KERNEL(place_block<S>)(block, tiling, placement);
}

template void place(const Block<Shape::ball>&, const Tiling&, Placement<Shape::ball>&);
template void place(const Block<Shape::box>&, const Tiling&, Placement<Shape::box>&);

}  // namespace carom::hash
#endif
