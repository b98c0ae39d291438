#include "query/near_order.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "simd/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "query/near_order.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace carom::query::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// The leading bits of a distance as a number in the same order, with `place` in the last five.
HWY_INLINE std::int32_t key_of(double distance, std::size_t place) {
  const auto high = static_cast<std::int32_t>(std::bit_cast<std::int64_t>(distance) >> 32);
  return ((high ^ (high >> 31 & INT32_MAX)) & ~31) | static_cast<std::int32_t>(place);
}

/// Gives each ball the place that the number of lower keys says, and then mends where keys were too coarse.
template <std::size_t kMost>
HWY_INLINE void sort_by_ranks(std::span<NearBall> balls) {
  const hn::CappedTag<std::int32_t, kMost> d;
  constexpr std::size_t kLanes = hn::MaxLanes(d);
  alignas(64) std::array<std::int32_t, kMost> keys;
  alignas(64) std::array<std::int32_t, kMost> ranks;
  std::array<Id, kMost> ids;
  std::array<double, kMost> distances;
  keys.fill(INT32_MAX);
  for (std::size_t k = 0; k < balls.size(); ++k) {
    ids[k] = balls[k].id;
    distances[k] = balls[k].distance;
    keys[k] = key_of(distances[k], k);
  }
#pragma GCC unroll 4
  for (std::size_t first = 0; first < kMost; first += kLanes) {
    const auto own = hn::Load(d, &keys[first]);
    auto rank = hn::Zero(d);
#pragma GCC unroll 32
    for (const std::int32_t key : keys) rank = rank - hn::VecFromMask(d, hn::Set(d, key) < own);
    hn::Store(rank, d, &ranks[first]);
  }
  for (std::size_t k = 0; k < balls.size(); ++k) balls[ranks[k]] = {ids[k], distances[k]};
  if (!std::ranges::is_sorted(balls, nearer)) std::ranges::sort(balls, nearer);
}

void sort_few(std::span<NearBall> balls) {
  if (balls.size() <= 16) return sort_by_ranks<16>(balls);
  if (balls.size() <= 32) return sort_by_ranks<32>(balls);
  std::ranges::sort(balls, nearer);
}

}  // namespace carom::query::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::query {

void sort_by_distance(std::span<NearBall> balls) {
  static const auto kernel = CAROM_KERNEL(sort_few);
  kernel(balls);
}

}  // namespace carom::query
#endif
