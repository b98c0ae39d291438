#include "hash/place.hpp"

#include "parallel/simd_target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hash/place.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace carom::hash::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <Shape S>
void place_block(const Block<S>& block, const Tiling& shared_tiling, Placement<S>& placement) {
  const hn::ScalableTag<double> d;
  const hn::Rebind<float, decltype(d)> df;
  const hn::Rebind<std::int32_t, decltype(d)> di;
  const Tiling tiling = shared_tiling;
  const Vec3 per_unit{1 / tiling.unit.x, 1 / tiling.unit.y, 1 / tiling.unit.z};
  const std::size_t count = block.size;

  for (std::size_t k = 0; k < count; k += hn::Lanes(d)) {
    auto crossed = hn::Zero(d);
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto center = hn::Load(d, &block.fields[axis][k]);
      const auto size = hn::Load(d, &block.fields[size_field<S>(axis)][k]);
      // As Tiling::key. The products are exact, so fusing them changes nothing.
      const auto per_width = hn::Set(d, tiling.per_width[axis]);
      const auto first = hn::Floor(hn::MulAdd(center - size, per_width, hn::Set(d, Tiling::kShift)));
      const auto last = hn::Floor(hn::MulAdd(center + size, per_width, hn::Set(d, Tiling::kShift)));
      hn::Store(first, d, &placement.keys[axis][k]);

      const auto local = hn::NegMulAdd(first, hn::Set(d, tiling.width[axis]), center);
      const auto scale = hn::Set(d, per_unit[axis]);
      hn::Store(hn::DemoteTo(df, local * scale), df, &placement.fields[axis][k]);
      if (axis < kSizes<S>) hn::Store(hn::DemoteTo(df, size * scale), df, &placement.fields[3 + axis][k]);

      const auto oversize = size > hn::Set(d, Tiling::kLargestResident * tiling.width[axis]);
      crossed = hn::IfThenElse(oversize, hn::Set(d, Placement<S>::kOversize),
                               hn::MulAdd(last - first, hn::Set(d, 1 << axis), crossed));
    }
    hn::Store(hn::DemoteTo(di, crossed), di, &placement.crossed[k]);
  }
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

}  // namespace carom::hash
#endif
