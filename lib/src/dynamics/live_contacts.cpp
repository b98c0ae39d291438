#include "dynamics/live_contacts.hpp"

#include <algorithm>
#include <bit>

#include "parallel/simd_target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/live_contacts.cpp"
#include <hwy/foreach_target.h>

#include "dynamics/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::dynamics::HWY_NAMESPACE {

/// ContactRule::touch, strict and without a margin, for a vector of pairs: a bit for each.
HWY_INLINE std::uint64_t overlapping(const Pair* pairs, const Sphere* spheres, const Lattice& lattice) {
  const Quads i = load_quads([=](std::size_t lane) { return &spheres[pairs[lane].i].center; });
  const Quads j = load_quads([=](std::size_t lane) { return &spheres[pairs[lane].j].center; });
  const Vectors offset = shortest(lattice, j.vector - i.vector);
  const Doubles reach = i.fourth + j.fourth;
  std::array<std::uint8_t, 8> bits;
  hn::StoreMaskBits(dd, dot(offset, offset) < reach * reach, bits.data());
  return bits[0];
}

void filter_candidates(Patch& patch, const Sphere* spheres, const Lattice& shared_lattice) {
  const Lattice lattice = shared_lattice;
  const std::size_t count = patch.candidates.size();
  Pair* pairs = patch.candidates.data();
  std::fill_n(pairs + count, kLanes, Pair{patch.begin, patch.begin});
  patch.live.reset(count);
  std::uint32_t* live = patch.live.data();
  // A word of results at a time, so that the loop over its bits mispredicts once in 64 candidates.
  for (std::size_t first = 0; first < count; first += 64) {
    const std::size_t size = std::min<std::size_t>(64, count - first);
    std::uint64_t word = 0;
    for (std::size_t k = 0; k < size; k += kLanes)
      word |= overlapping(pairs + first + k, spheres, lattice) << k;
    for (word &= ~std::uint64_t{0} >> (64 - size); word != 0; word &= word - 1) {
      *live++ = static_cast<std::uint32_t>(first + std::countr_zero(word));
    }
  }
  patch.live.resize(live - patch.live.data());
}

}  // namespace carom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::dynamics {

void find_live_contacts(Patch& patch, const BallStore& balls, const Lattice& lattice) {
  CAROM_KERNEL(filter_candidates)(patch, balls.sphere.data(), lattice);
}

}  // namespace carom::dynamics
#endif
