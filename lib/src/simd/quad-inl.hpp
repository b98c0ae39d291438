// One ball's Vec3 in as few vectors as hold four doubles. Highway includes this once for each target.
#if defined(CAROM_SIMD_QUAD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_SIMD_QUAD_INL
#undef CAROM_SIMD_QUAD_INL
#else
#define CAROM_SIMD_QUAD_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>

#include "carom/vec3.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::simd::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// x, y, z and a fourth lane. In memory that lane is whatever follows the Vec3, which must be readable.
class Quad {
  using Tag = hn::CappedTag<double, 4>;
  using Part = hn::Vec<Tag>;
  static constexpr std::size_t kWidth = hn::MaxLanes(Tag());
  static constexpr std::size_t kParts = 4 / kWidth;

  template <class PartAt>
  static HWY_INLINE Quad of_parts(const PartAt& part_at) {
    Quad quad;
#pragma GCC unroll 4
    for (std::size_t k = 0; k < kParts; ++k) quad.parts_[k] = part_at(k);
    return quad;
  }

  static HWY_INLINE Part xyz_bits(std::size_t part) {
    static constexpr std::array<std::int64_t, 4> kBits{-1, -1, -1, 0};
    return hn::BitCast(Tag(), hn::LoadU(hn::RebindToSigned<Tag>(), &kBits[part * kWidth]));
  }

#if HWY_TARGET != HWY_SCALAR
  template <class AnyTag, class Half>
  static HWY_INLINE hn::Vec<AnyTag> joined(AnyTag d, Half low, Half high, std::size_t part) {
    if constexpr (hn::MaxLanes(AnyTag()) == 4) {
      return hn::Combine(d, high, low);
    } else {
      return part == 0 ? low : high;
    }
  }
#endif

 public:
  static HWY_INLINE Quad load_four(const double* from) {
    return of_parts([=](std::size_t k) HWY_ATTR { return hn::LoadU(Tag(), from + k * kWidth); });
  }

  static HWY_INLINE Quad of(Vec3 v, double fourth = 0) {
    return load_four(std::array{v.x, v.y, v.z, fourth}.data());
  }

  /// With 0 in the fourth lane.
  static HWY_INLINE Quad load(const Vec3& v) { return load_four(&v.x).without_fourth(); }

  /// The same, for where what follows `v` may be another thread's.
  static HWY_INLINE Quad load_three(const Vec3& v) {
#if HWY_TARGET == HWY_SCALAR
    return of(v);
#else
    const hn::FixedTag<double, 2> two;
    const auto xy = hn::LoadU(two, &v.x);
    const auto z = hn::ZeroExtendVector(two, hn::LoadU(hn::FixedTag<double, 1>(), &v.z));
    return of_parts([&](std::size_t k) HWY_ATTR { return joined(Tag(), xy, z, k); });
#endif
  }

  HWY_INLINE void store_four(double* to) const {
    for (std::size_t k = 0; k < kParts; ++k) hn::StoreU(parts_[k], Tag(), to + k * kWidth);
  }

  HWY_INLINE Quad without_fourth() const {
    return of_parts([&](std::size_t k) HWY_ATTR { return hn::And(parts_[k], xyz_bits(k)); });
  }

  HWY_INLINE Vec3 xyz() const {
    std::array<double, 4> four;
    store_four(four.data());
    return {four[0], four[1], four[2]};
  }

  HWY_INLINE Quad operator+(const Quad& other) const {
    return of_parts([&](std::size_t k) HWY_ATTR { return parts_[k] + other.parts_[k]; });
  }
  HWY_INLINE Quad operator-(const Quad& other) const {
    return of_parts([&](std::size_t k) HWY_ATTR { return parts_[k] - other.parts_[k]; });
  }
  HWY_INLINE Quad operator*(const Quad& other) const {
    return of_parts([&](std::size_t k) HWY_ATTR { return parts_[k] * other.parts_[k]; });
  }
  HWY_INLINE Quad operator*(double factor) const {
    return of_parts([&](std::size_t k) HWY_ATTR { return parts_[k] * hn::Set(Tag(), factor); });
  }
  HWY_INLINE Quad least(const Quad& other) const {
    return of_parts([&](std::size_t k) HWY_ATTR { return hn::Min(parts_[k], other.parts_[k]); });
  }
  HWY_INLINE Quad greatest(const Quad& other) const {
    return of_parts([&](std::size_t k) HWY_ATTR { return hn::Max(parts_[k], other.parts_[k]); });
  }

  /// False for a NaN.
  HWY_INLINE bool is_within(const Quad& sizes) const {
    bool within = true;
    for (std::size_t k = 0; k < kParts; ++k)
      within &= hn::AllTrue(Tag(), hn::Abs(parts_[k]) <= sizes.parts_[k]);
    return within;
  }

  /// Its rounding differs between targets, so no result may depend on it.
  HWY_INLINE double rough_sum() const {
    Part sum = parts_[0];
    for (std::size_t k = 1; k < kParts; ++k) sum += parts_[k];
    return hn::GetLane(hn::SumOfLanes(Tag(), sum));
  }

 private:
  std::array<Part, kParts> parts_;
};

}  // namespace carom::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
