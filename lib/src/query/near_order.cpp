#include "query/near_order.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "simd/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "query/near_order.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/ranks-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::query::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// The leading bits of a distance as a number in the same order, with `place` in the last five.
HWY_INLINE std::int32_t key_of(double distance, std::size_t place) {
  const auto high = static_cast<std::int32_t>(std::bit_cast<std::int64_t>(distance) >> 32);
  return ((high ^ (high >> 31 & INT32_MAX)) & ~31) | static_cast<std::int32_t>(place);
}

/// Gives each ball the place that the number of lower keys says. Returns whether the distances then ascend
/// strictly, as they do unless the keys were too coarse.
template <std::size_t kMost>
HWY_INLINE bool sort_by_ranks(std::span<NearBall> balls) {
  const hn::CappedTag<std::int32_t, 16> d;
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
  const auto vectors = simd::HWY_NAMESPACE::ranks_of(keys);
#pragma GCC unroll 8
  for (std::size_t k = 0; k < vectors.size(); ++k) hn::Store(vectors[k], d, &ranks[k * hn::Lanes(d)]);
  for (std::size_t k = 0; k < balls.size(); ++k) balls[ranks[k]] = {ids[k], distances[k]};
  unsigned out_of_order = 0;
  for (std::size_t k = 1; k < balls.size(); ++k)
    out_of_order |= unsigned{balls[k].distance <= balls[k - 1].distance};
  return out_of_order == 0;
}

bool sort_few(std::span<NearBall> balls) {
  if (balls.size() <= 16) return sort_by_ranks<16>(balls);
  return balls.size() <= 32 && sort_by_ranks<32>(balls);
}

}  // namespace carom::query::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::query {

std::size_t sort_nearest_first(std::span<NearBall> balls, bool has_images) {
  static const auto kernel = CAROM_KERNEL(sort_few);
  const auto once_each = [&] {
    return balls.first(balls.size() - std::ranges::unique(balls, {}, &NearBall::id).size());
  };
  if (has_images) {
    std::ranges::sort(balls, {}, [](const NearBall& ball) { return std::pair(ball.id, ball.distance); });
    balls = once_each();
  }
  if (kernel(balls)) return balls.size();
  std::ranges::sort(balls, {}, [](const NearBall& ball) { return std::pair(ball.distance, ball.id); });
  return once_each().size();
}

}  // namespace carom::query
#endif
