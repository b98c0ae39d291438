#include "dynamics/neighbors/overlaps.hpp"

#include "simd/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/neighbors/overlaps.cpp"
#include <hwy/foreach_target.h>

#include "geometry/images-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::dynamics::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

/// The usual case of separation(). Returns a bit for each pair that is one.
std::uint64_t measure_word(const Pair* pairs, const ContactSet& contacts, Overlaps::Columns& columns) {
  const Images images(contacts.cell);
  const Sphere* const spheres = contacts.balls.sphere.data();
  std::uint64_t measured = 0;
  for (std::size_t first = 0; first < kWord; first += kLanes) {
    const Quads a = load_quads([=](std::size_t lane) { return &spheres[pairs[first + lane].i].center; });
    const Quads b = load_quads([=](std::size_t lane) { return &spheres[pairs[first + lane].j].center; });
    const auto [offset, square] = images.shortest(b.vector - a.vector);
    const Doubles distance = hn::Sqrt(square);
    hn::Store(offset.x / distance, dd, &columns[0][first]);
    hn::Store(offset.y / distance, dd, &columns[1][first]);
    hn::Store(offset.z / distance, dd, &columns[2][first]);
    hn::Store((a.fourth + b.fourth) - distance, dd, &columns[3][first]);
    measured |= bits_of(square >= all(kLeastExactSquare)) << first;
  }
  return measured;
}

}  // namespace carom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::dynamics {

void Overlaps::measure(std::size_t word) {
  word_ = word;
  measured_ = CAROM_KERNEL(measure_word)(&patch_.candidates[word * kWord], contacts_, columns_);
}

}  // namespace carom::dynamics
#endif
