// Orders a few numbers without a branch. Highway includes this once for each target.
#if defined(CAROM_SIMD_RANKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_SIMD_RANKS_INL
#undef CAROM_SIMD_RANKS_INL
#else
#define CAROM_SIMD_RANKS_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace carom::simd::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// For each key, how many are lower. They are aligned for vectors, and their number is a multiple of 16.
template <std::size_t kCount>
HWY_INLINE auto ranks_of(const std::array<std::int32_t, kCount>& keys) {
  const hn::CappedTag<std::int32_t, 16> d;
  constexpr std::size_t kInVector = hn::MaxLanes(d);
  std::array<hn::Vec<decltype(d)>, kCount / kInVector> ranks;
#pragma GCC unroll 8
  for (auto& rank : ranks) rank = hn::Zero(d);
  // Unrolled any further, g++ does all comparisons first, and spills them.
#pragma GCC unroll 1
  for (std::size_t other = 0; other < kCount; other += 4) {
#pragma GCC unroll 8
    for (std::size_t k = 0; k < ranks.size(); ++k) {
      const auto own = hn::Load(d, &keys[k * kInVector]);
      const auto minus_one_if_lower = [&](std::size_t next) HWY_ATTR {
        return hn::VecFromMask(d, hn::Set(d, keys[other + next]) < own);
      };
      ranks[k] = ranks[k] - ((minus_one_if_lower(0) + minus_one_if_lower(1)) +
                             (minus_one_if_lower(2) + minus_one_if_lower(3)));
    }
  }
  return ranks;
}

}  // namespace carom::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
