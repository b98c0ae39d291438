#include "dynamics/neighbors/candidate_filter.hpp"

#include <algorithm>

#include "parallel/prefetch.hpp"
#include "simd/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/neighbors/candidate_filter.cpp"
#include <hwy/foreach_target.h>

#include "geometry/images-inl.hpp"
#include "simd/quad-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::dynamics::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

/// ContactRule::touch, strict. Fetching and testing are separate loops, since each alone is short enough for
/// the processor to overlap many turns of it.
HWY_INLINE std::uint64_t filter_word(const Pair* pairs, const Sphere* spheres, const Images& images,
                                     double margin) {
  HWY_ALIGN std::array<double, 4 * kWord> offsets_and_radii;
  Quad signs = Quad::of({-1, -1, -1}, 1);
#pragma GCC unroll 8
  for (std::size_t k = 0; k < kWord; ++k) {
    Quad i = Quad::load_four(&spheres[pairs[k].i].center.x);
    (Quad::load_four(&spheres[pairs[k].j].center.x) + i * signs).store_four(&offsets_and_radii[4 * k]);
  }
  std::uint64_t word = 0;
  for (std::size_t first = 0; first < kWord; first += kLanes) {
    Vectors offset;
    Doubles radii;
    hn::LoadInterleaved4(dd, &offsets_and_radii[4 * first], offset.x, offset.y, offset.z, radii);
    const Doubles reach = radii + all(margin);
    word |= bits_of(images.shortest(offset).square < reach * reach) << first;
  }
  return word;
}

void filter_words(std::span<const Pair> candidates, const Sphere* spheres, const PeriodicCell& cell,
                  double reach, std::uint64_t* words) {
  const Images images(cell);
  for (std::size_t first = 0; first < candidates.size(); first += kWord) {
    words[first / kWord] = filter_word(&candidates[first], spheres, images, reach) &
                           first_bits(std::min(kWord, candidates.size() - first));
  }
}

}  // namespace carom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::dynamics {

void filter_candidates(const Patch& patch, const BallStore& balls, const PeriodicCell& cell, double reach,
                       parallel::Buffer<std::uint64_t>& in_reach) {
  // The candidates will ask for all of these, and in no order that the processor could foresee.
  parallel::fetch(&balls.sphere[patch.begin], patch.size());
  parallel::fetch(patch.candidates.data(), patch.candidates.size());
  in_reach.reset(patch.live.size());
  CAROM_KERNEL(filter_words)(patch.candidates, balls.sphere.data(), cell, reach, in_reach.data());
}

void drop_parted_pairs(Patch& patch, const BallStore& balls, const PeriodicCell& cell, double reach) {
  for (std::size_t word = 0; word < patch.live.size(); ++word) {
    const std::span<const Pair> rest = patch.candidates.subspan(word * kWord);
    std::uint64_t in_reach = 0;
    CAROM_KERNEL(filter_words)(rest.first(std::min(kWord, rest.size())), balls.sphere.data(), cell, reach,
                               &in_reach);
    patch.set_live(word, patch.live[word] & in_reach);
  }
}

}  // namespace carom::dynamics
#endif
