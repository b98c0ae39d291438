// The minimum image in every lane. Highway includes this once for each target.
#if defined(CAROM_GEOMETRY_IMAGES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_GEOMETRY_IMAGES_INL
#undef CAROM_GEOMETRY_IMAGES_INL
#else
#define CAROM_GEOMETRY_IMAGES_INL
#endif

#include "geometry/periodic_cell.hpp"
#include "simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::simd::HWY_NAMESPACE {

/// PeriodicCell::shortest.
class Images {
 public:
  HWY_INLINE explicit Images(const PeriodicCell& cell)
      : cell_(cell),
        a_(cell.upright_edge(0)),
        b_(cell.upright_edge(1)),
        c_(cell.upright_edge(2)),
        per_period_{1 / a_.x, 1 / b_.y, 1 / c_.z} {}

  HWY_INLINE Vectors shortest(const Vectors& offset) const {
    Vectors edges = all(Vec3{});
    if (HWY_LIKELY(!cell_.is_turned())) return shortest_upright(offset, edges);
    const auto& [x, y, z] = cell_.frame().axes;
    shortest_upright({dot(all(x), offset), dot(all(y), offset), dot(all(z), offset)}, edges);
    return ((offset - edges.z * all(cell_.edge(2))) - edges.y * all(cell_.edge(1))) -
           edges.x * all(cell_.edge(0));
  }

 private:
  HWY_INLINE Vectors shortest_upright(Vectors offset, Vectors& edges) const {
    if (c_.z > 0) {
      edges.z = nearest_whole(offset.z, c_.z, per_period_.z);
      offset = offset - edges.z * all(c_);
    }
    if (b_.y > 0) {
      edges.y = nearest_whole(offset.y, b_.y, per_period_.y);
      offset.x -= edges.y * all(b_.x);
      offset.y -= edges.y * all(b_.y);
    }
    if (a_.x > 0) {
      edges.x = nearest_whole(offset.x, a_.x, per_period_.x);
      offset.x -= edges.x * all(a_.x);
    }
    return offset;
  }

  /// The whole number nearest to `length` / `period`. Dividing is slow, and needed only where a product with
  /// the reciprocal lands too near a half to tell.
  static HWY_INLINE Doubles nearest_whole(Doubles length, double period, double per_period) {
    const auto round = [](Doubles value) HWY_ATTR { return (value + all(0x1.8p52)) - all(0x1.8p52); };
    const Doubles quotient = length * all(per_period);
    const Doubles whole = round(quotient);
    if (HWY_LIKELY(hn::AllTrue(dd, hn::Abs(quotient - whole) < all(0.499)))) return whole;
    return round(length / all(period));
  }

  const PeriodicCell& cell_;
  Vec3 a_, b_, c_;
  Vec3 per_period_;
};

}  // namespace carom::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
