// A ball's Motion in every lane. Highway includes this once for each target.
#if defined(CAROM_LAWS_MOVERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_LAWS_MOVERS_INL
#undef CAROM_LAWS_MOVERS_INL
#else
#define CAROM_LAWS_MOVERS_INL
#endif

#include <bit>

#include "simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::laws::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

struct Movers {
  Vectors velocity, spin;
  Doubles mass;
  Mask frozen;
};

template <class MotionAt>
HWY_INLINE Movers load_movers(const MotionAt& motion_at) {
  Quads linear = load_quads([&](std::size_t lane) { return &motion_at(lane)->velocity; });
  Quads angular = load_quads([&](std::size_t lane) { return &motion_at(lane)->spin; });
  const hn::RebindToUnsigned<DoubleTag> du;
  const auto frozen_bit = hn::Set(du, std::bit_cast<std::uint64_t>(std::array<std::uint32_t, 2>{0, 1}));
  return {linear.vector, angular.vector, angular.fourth,
          hn::RebindMask(dd, hn::TestBit(hn::BitCast(du, linear.fourth), frozen_bit))};
}

}  // namespace carom::laws::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
