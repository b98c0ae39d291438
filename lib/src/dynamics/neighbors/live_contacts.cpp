#include "dynamics/neighbors/live_contacts.hpp"

#include <algorithm>
#include <bit>

#include "simd/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/neighbors/live_contacts.cpp"
#include <hwy/foreach_target.h>

#include "geometry/images-inl.hpp"
#include "simd/quad-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::dynamics::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

/// Results come a word at a time, so that the loop over its bits mispredicts once in this many candidates.
constexpr std::size_t kWord = 64;

/// ContactRule::touch, strict and without a margin: a bit for each pair. Fetching and testing are separate
/// loops, since each alone is short enough for the processor to overlap many turns of it.
HWY_INLINE std::uint64_t overlapping(const Pair* pairs, std::size_t count, const Sphere* spheres,
                                     const Images& images) {
  HWY_ALIGN std::array<double, 4 * kWord> offsets_and_reaches;
  const Quad signs = Quad::of({-1, -1, -1}, 1);
  for (std::size_t first = 0; first < count; first += kLanes) {
#pragma GCC unroll 8
    for (std::size_t k = first; k < first + kLanes; ++k) {
      const Quad i = Quad::load_four(&spheres[pairs[k].i].center.x);
      (Quad::load_four(&spheres[pairs[k].j].center.x) + i * signs).store_four(&offsets_and_reaches[4 * k]);
    }
  }
  std::uint64_t word = 0;
  for (std::size_t first = 0; first < count; first += kLanes) {
    Vectors offset;
    Doubles reach;
    hn::LoadInterleaved4(dd, &offsets_and_reaches[4 * first], offset.x, offset.y, offset.z, reach);
    offset = images.shortest(offset);
    std::array<std::uint8_t, 8> bits;
    hn::StoreMaskBits(dd, dot(offset, offset) < reach * reach, bits.data());
    word |= std::uint64_t{bits[0]} << first;
  }
  return word;
}

void filter_candidates(Patch& patch, const Sphere* spheres, const PeriodicCell& cell) {
  // The candidates will ask for all of these, and in no order that the processor could foresee.
  for (Slot slot = patch.begin; slot < patch.end; slot += 2) __builtin_prefetch(&spheres[slot], 0, 2);
  const Images images(cell);
  const std::size_t count = patch.candidates.size();
  Pair* pairs = patch.candidates.data();
  std::fill_n(pairs + count, kLanes, Pair{patch.begin, patch.begin});
  patch.live.reset(count);
  std::uint32_t* live = patch.live.data();
  for (std::size_t first = 0; first < count; first += kWord) {
    const std::size_t size = std::min(kWord, count - first);
    std::uint64_t word = overlapping(pairs + first, size, spheres, images);
    for (word &= ~std::uint64_t{0} >> (kWord - size); word != 0; word &= word - 1) {
      *live++ = static_cast<std::uint32_t>(first + std::countr_zero(word));
    }
  }
  patch.live.resize(live - patch.live.data());
}

}  // namespace carom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::dynamics {

void find_live_contacts(Patch& patch, const BallStore& balls, const PeriodicCell& cell) {
  CAROM_KERNEL(filter_candidates)(patch, balls.sphere.data(), cell);
}

}  // namespace carom::dynamics
#endif
