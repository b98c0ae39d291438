// What a walk asks of nodes and of leaves of balls. Highway includes this once for each target.
//
// A probe has `in(frame)`, which gives its `Local` form in floats. That gives each child a *key*, a float
// that is not negative and no more than the key of any score below it, and turns a score into a key with
// `bound`.
#if defined(CAROM_BVH_PROBES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_BVH_PROBES_INL
#undef CAROM_BVH_PROBES_INL
#else
#define CAROM_BVH_PROBES_INL
#endif

#include <hwy/highway.h>

#include "bvh/walk.hpp"
#include "simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::bvh::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
namespace lanes = simd::HWY_NAMESPACE;
using lanes::all;
using lanes::Doubles;
using lanes::Quads;
using lanes::Vectors;

using FloatTag = hn::CappedTag<float, kWidth>;
using Floats = hn::Vec<FloatTag>;
inline constexpr FloatTag df;

/// Covers the rounding of doubles, here and in the exact tests, as a share of the lengths involved.
inline constexpr double kSlack = Flight::kSlack;
/// Covers that of a key.
inline constexpr double kKeySlack = 1 + 0x1p-18;

HWY_INLINE Floats floats(float value) { return hn::Set(df, value); }
HWY_INLINE Doubles fused_dot(const Vectors& a, const Vectors& b) {
  return hn::MulAdd(a.x, b.x, hn::MulAdd(a.y, b.y, a.z * b.z));
}

/// Scores are distances from a box, which is a point if `kIsPoint`.
template <bool kIsPoint>
class GapProbe {
 public:
  static constexpr bool kIsOrdered = kIsPoint;

  HWY_INLINE GapProbe(const Walk& walk, const Box& core, DistanceTo to)
      : core_(core),
        of_radius_(to == DistanceTo::surface ? 1 + kSlack : 0),
        least_radius_(of_radius_ * walk.hierarchy.least_radius),
        blur_(walk.blur + ContactRule::kUnderflow) {}

  HWY_INLINE const Box& core() const { return core_; }
  HWY_INLINE bool is_to_surface() const { return of_radius_ > 0; }
  HWY_INLINE double blur() const { return blur_; }

  /// The box is moved onto the frame's bounds, by `outside`. A key is the square of a distance less the
  /// square of that, which has no cancellation in it, so floats serve however far away the box is.
  struct Local {
    std::array<float, 3> min, max, twice_outside;
    double scale, pad, outside_squared;

    HWY_INLINE Floats keys(const Node& node, std::size_t lane) const {
      Floats key = hn::Zero(df);
#pragma GCC unroll 3
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const Floats before = hn::Load(df, &node.faces[axis][lane]) - floats(max[axis]);
        const Floats after = floats(min[axis]) - hn::Load(df, &node.faces[3 + axis][lane]);
        const Floats gap = hn::Max(hn::Max(before, after), hn::Zero(df));
        key = hn::MulAdd(gap, gap + floats(twice_outside[axis]), key);
      }
      return key;
    }

    HWY_INLINE float bound(double score) const {
      const double reach = scale * std::max(score + pad, kSlack * pad) * (1 + kSlack);
      return static_cast<float>(kKeySlack * (reach * reach - outside_squared));
    }
  };

  HWY_INLINE std::optional<Local> in(const NodeFrame& frame) const {
    // Farther away than this, doubles cannot tell the frame's shapes apart either.
    constexpr double kFarthest = 0x1p50;
    const Box box = box_in(frame);
    const double slack = kFloatSlack * frame.extent;
    Local local;
    local.scale = frame.scale;
    local.pad = least_radius_ + blur_;
    local.outside_squared = 0;
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double low = frame.bounds.min[axis];
      const double high = frame.bounds.max[axis];
      const double min = frame.scale * box.min[axis];
      const double max = frame.scale * box.max[axis];
      const double outside = std::min(std::max({low - max, min - high, 0.0}), kFarthest);
      local.min[axis] = static_cast<float>(std::min(std::max(min, low), high) - slack);
      local.max[axis] = static_cast<float>(std::min(std::max(max, low), high) + slack);
      local.twice_outside[axis] = static_cast<float>(2 * outside);
      local.outside_squared += outside * outside;
    }
    return local;
  }

  HWY_INLINE lanes::Mask may_count(const Quads& balls, double score) const {
    const auto gap = [&](Doubles center, std::size_t axis) HWY_ATTR {
      if constexpr (kIsPoint) return center - all(core_.min[axis]);
      return center - hn::Min(hn::Max(center, all(core_.min[axis])), all(core_.max[axis]));
    };
    const Vectors apart{gap(balls.vector.x, 0), gap(balls.vector.y, 1), gap(balls.vector.z, 2)};
    const Doubles reach =
        hn::MulAdd(balls.fourth, all(of_radius_), all(std::max(score * (1 + kSlack), score) + blur_));
    return fused_dot(apart, apart) <= reach * hn::Abs(reach);
  }

 private:
  HWY_INLINE Box box_in(const NodeFrame& frame) const {
    if (!frame.is_turned) return frame.box_of(core_, 0);
    if (kIsPoint || core_.min == core_.max) return {frame.offset_of(core_.min), frame.offset_of(core_.min)};
    const Box near = frame.box_of(core_, 0);
    Box turned = kNoBox;
    for (const Vec3 corner : corners_of(near))
      turned = joined(turned, {frame.direction_in(corner), frame.direction_in(corner)});
    return grown(turned, kSlack * std::max(largest_component(near.min), largest_component(near.max)));
  }

  Box core_;
  double of_radius_;
  double least_radius_;
  double blur_;
};

/// Scores are times along a flight.
class PathProbe {
 public:
  static constexpr bool kIsOrdered = true;

  HWY_INLINE PathProbe(const Walk& walk, const Flight& flight)
      : start_(flight.ball().center),
        step_(flight.step()),
        rates_(rates_of(step_)),
        pace_(flight.pace()),
        per_step_squared_(1 / std::max(dot(step_, step_), 1.0)),
        radius_(flight.ball().radius * (1 + kSlack) + walk.blur + ContactRule::kUnderflow),
        least_radius_(walk.hierarchy.least_radius) {}

  /// The slab test. A key is the way from a point shortly before the frame to where a child is entered.
  struct Local {
    /// For each axis, the face that is met first and the other.
    std::array<std::size_t, 3> entry_face, exit_face;
    std::array<float, 3> rate, entry_shift, exit_shift;
    double keys_per_time, first_key;

    HWY_INLINE Floats keys(const Node& node, std::size_t lane) const {
      Floats entry = hn::Zero(df);
      Floats exit = floats(HUGE_VALF);
#pragma GCC unroll 3
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const Floats per_length = floats(rate[axis]);
        entry = hn::Max(hn::MulSub(hn::Load(df, &node.faces[entry_face[axis]][lane]), per_length,
                                   floats(entry_shift[axis])),
                        entry);
        exit = hn::Min(hn::MulSub(hn::Load(df, &node.faces[exit_face[axis]][lane]), per_length,
                                  floats(exit_shift[axis])),
                       exit);
      }
      return hn::IfThenElse(entry <= exit, entry, floats(kMissed));
    }

    HWY_INLINE float bound(double time) const {
      return static_cast<float>(std::min(kKeySlack * (time * keys_per_time - first_key), 0.5 * kMissed));
    }
  };

  HWY_INLINE std::optional<Local> in(const NodeFrame& frame) const {
    Vec3 start = frame.scale * frame.offset_of(start_);
    const Vec3 step = frame.direction_in(step_);
    const Vec3 rates = frame.is_turned ? rates_of(step) : rates_;
    double pad = frame.scale * (radius_ + least_radius_) + kSlack * sum_of_sizes(start);
    const double size = frame.extent + pad;
    pad += 8 * kFloatSlack * size;
    double skipped = 0;
    if (largest_component(start) > 4 * size) {
      skipped =
          std::max(-dot(start, step) * per_step_squared_ - 2 * size * std::sqrt(per_step_squared_), 0.0);
      start += skipped * step;
      if (largest_component(start) > 4 * size) return std::nullopt;
    }
    // Keeps keys within the range of floats.
    double unit = 1;
    if (size > 0x1p40) [[unlikely]]
      unit = 1 / power_of_two_in(size);
    Local local;
    local.keys_per_time = std::clamp(pace_ * (frame.scale * unit), 0x1p-1022, 0x1p1023);
    local.first_key = skipped * unit;
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double rate = unit * rates[axis];
      local.entry_face[axis] = axis + 3 * std::size_t{std::signbit(rate)};
      local.exit_face[axis] = axis + 3 * std::size_t{!std::signbit(rate)};
      local.rate[axis] = static_cast<float>(rate);
      local.entry_shift[axis] = static_cast<float>(start[axis] * rate + pad * std::abs(rate));
      local.exit_shift[axis] = static_cast<float>(start[axis] * rate - pad * std::abs(rate));
    }
    return local;
  }

  /// By the distance of each center from the path up to `time`.
  HWY_INLINE lanes::Mask may_count(const Quads& balls, double time) const {
    const Vectors center = balls.vector - all(start_);
    const Vectors step = all(step_);
    const Doubles steps =
        hn::Min(hn::Max(fused_dot(center, step) * all(per_step_squared_), all(0)), all(time * pace_));
    const Vectors off{hn::NegMulAdd(steps, step.x, center.x), hn::NegMulAdd(steps, step.y, center.y),
                      hn::NegMulAdd(steps, step.z, center.z)};
    const Doubles reach =
        hn::MulAdd(steps, all(4 * kSlack), hn::MulAdd(balls.fourth, all(1 + kSlack), all(radius_)));
    return fused_dot(off, off) <= reach * reach;
  }

  /// Seen along its line, a path that meets a triangle is inside each edge, or no farther outside than its
  /// radius.
  HWY_INLINE lanes::Mask may_meet(const Vectors& first, const Vectors& second, const Vectors& third) const {
    const auto size = [](const Vectors& v) HWY_ATTR { return hn::Abs(v.x) + hn::Abs(v.y) + hn::Abs(v.z); };
    const Vectors corner = first - all(start_);
    const Vectors u = second - first;
    const Vectors v = third - first;
    const Vectors moment = cross(all(step_), corner);
    const Doubles of_u = fused_dot(moment, u);
    const Doubles of_v = hn::Neg(fused_dot(moment, v));
    const Doubles of_rest = fused_dot(cross(all(step_), u), v) - of_u - of_v;
    const Doubles edges = size(u) + size(v);
    const Doubles radius = hn::MulAdd(size(corner) + edges, all(kSlack), all(radius_));
    const Doubles allowance = hn::MulAdd(edges * radius, all(sum_of_sizes(step_)), all(0x1p-1000));
    return hn::Not(hn::And(hn::Min(hn::Min(of_u, of_v), of_rest) < hn::Neg(allowance),
                           hn::Max(hn::Max(of_u, of_v), of_rest) > allowance));
  }

 private:
  static constexpr float kMissed = 0x1p120F;

  /// Steps for each length along the axes.
  static HWY_INLINE Vec3 rates_of(Vec3 step) {
    // Keeps a rate finite, and bends the path by much less than the slack.
    constexpr double kLeastDrift = 0x1p-40;
    const auto rate = [](double drift) { return 1 / (drift + std::copysign(kLeastDrift, drift)); };
    return {rate(step.x), rate(step.y), rate(step.z)};
  }

  Vec3 start_, step_, rates_;
  double pace_;
  /// A step is 0, or at least 1 long.
  double per_step_squared_;
  double radius_;
  double least_radius_;
};

}  // namespace carom::bvh::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
