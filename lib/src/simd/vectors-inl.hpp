// Vec3 in every lane. Each operation rounds as its scalar twin in geometry does, and none is fused, so
// results have the same bits on every target. Highway includes this once for each.
#if defined(CAROM_SIMD_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_SIMD_VECTORS_INL
#undef CAROM_SIMD_VECTORS_INL
#else
#define CAROM_SIMD_VECTORS_INL
#endif

#include "carom/vec3.hpp"
#include "simd/transpose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::simd::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using DoubleTag = hn::ScalableTag<double>;
using Doubles = hn::Vec<DoubleTag>;
using Mask = hn::Mask<DoubleTag>;
inline constexpr DoubleTag dd;
inline constexpr std::size_t kLanes = hn::MaxLanes(dd);

HWY_INLINE Doubles all(double value) { return hn::Set(dd, value); }

/// A bit for each lane.
HWY_INLINE std::uint64_t bits_of(Mask mask) {
  std::array<std::uint8_t, 8> bits;
  hn::StoreMaskBits(dd, mask, bits.data());
  return bits[0];
}

/// From the low bits.
HWY_INLINE Mask mask_of(std::uint64_t bits) {
  const std::array<std::uint8_t, 8> bytes{static_cast<std::uint8_t>(bits)};
  return hn::LoadMaskBits(dd, bytes.data());
}

struct Vectors {
  Doubles x, y, z;
};

HWY_INLINE Vectors all(Vec3 v) { return {all(v.x), all(v.y), all(v.z)}; }
HWY_INLINE Vectors operator+(const Vectors& a, const Vectors& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Vectors operator-(const Vectors& a, const Vectors& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Vectors operator*(Doubles s, const Vectors& a) { return {s * a.x, s * a.y, s * a.z}; }
HWY_INLINE Doubles dot(const Vectors& a, const Vectors& b) { return (a.x * b.x + a.y * b.y) + a.z * b.z; }

HWY_INLINE Vectors cross(const Vectors& a, const Vectors& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

HWY_INLINE Vectors select(Mask mask, const Vectors& yes, const Vectors& no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y),
          hn::IfThenElse(mask, yes.z, no.z)};
}

/// A Vec3 and the eight bytes after it.
struct Quads {
  Vectors vector;
  Doubles fourth;
};

/// From `vector_at(lane)` for each lane.
template <class VectorAt>
HWY_INLINE Quads load_quads(const VectorAt& vector_at) {
  auto [x, y, z, fourth] = load_transposed(dd, [&](std::size_t lane) { return &vector_at(lane)->x; });
  return {{x, y, z}, fourth};
}

}  // namespace carom::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
