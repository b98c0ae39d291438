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
        per_period_{reciprocal(a_.x), reciprocal(b_.y), reciprocal(c_.z)},
        is_open_(cell.is_open()),
        is_tilted_(b_.x != 0 || c_.x != 0 || c_.y != 0),
        surely_nearest_(cell.is_turned() ? 0 : 0.24 * cell.least_width() * cell.least_width()) {}

  struct Shortest {
    Vectors offset;
    Doubles square;
  };

  /// Most cells are upright, and most offsets far from half a period. Those need no division and no branch
  /// for each axis.
  HWY_INLINE Shortest shortest(const Vectors& offset) const {
    if (is_open_) return {offset, dot(offset, offset)};
    Vectors near = is_tilted_ ? guess_tilted(offset)
                              : Vectors{offset.x - round(offset.x * all(per_period_.x)) * all(a_.x),
                                        offset.y - round(offset.y * all(per_period_.y)) * all(b_.y),
                                        offset.z - round(offset.z * all(per_period_.z)) * all(c_.z)};
    const Doubles square = dot(near, near);
    if (HWY_LIKELY(hn::AllTrue(dd, square < all(surely_nearest_)))) return {near, square};
    near = shortest_in_any_cell(offset);
    return {near, dot(near, near)};
  }

 private:
  static double reciprocal(double period) { return period > 0 ? 1 / period : 0; }
  static HWY_INLINE Doubles round(Doubles value) { return (value + all(0x1.8p52)) - all(0x1.8p52); }

  HWY_INLINE Vectors guess_tilted(const Vectors& offset) const {
    const Vectors rest = offset - round(offset.z * all(per_period_.z)) * all(c_);
    const Doubles of_b = round(rest.y * all(per_period_.y));
    const Doubles x = rest.x - of_b * all(b_.x);
    return {x - round(x * all(per_period_.x)) * all(a_.x), rest.y - of_b * all(b_.y), rest.z};
  }

  HWY_INLINE Vectors shortest_in_any_cell(const Vectors& offset) const {
    Vectors edges = all(Vec3{});
    if (HWY_LIKELY(!cell_.is_turned())) return shortest_upright(offset, edges);
    const auto& [x, y, z] = cell_.frame().axes;
    shortest_upright({dot(all(x), offset), dot(all(y), offset), dot(all(z), offset)}, edges);
    return ((offset - edges.z * all(cell_.edge(2))) - edges.y * all(cell_.edge(1))) -
           edges.x * all(cell_.edge(0));
  }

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
    const Doubles quotient = length * all(per_period);
    const Doubles whole = round(quotient);
    if (HWY_LIKELY(hn::AllTrue(dd, hn::Abs(quotient - whole) < all(0.499)))) return whole;
    return round(length / all(period));
  }

  const PeriodicCell& cell_;
  Vec3 a_, b_, c_;
  Vec3 per_period_;
  bool is_open_, is_tilted_;
  /// The square of a length that is well under half of every period, or 0 if the cell is turned.
  double surely_nearest_;
};

}  // namespace carom::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
