// Turns sites into floats, with bounds on what that loses. Highway includes this once for each target.
#if defined(CAROM_LISTS_FOCUS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_LISTS_FOCUS_INL
#undef CAROM_LISTS_FOCUS_INL
#else
#define CAROM_LISTS_FOCUS_INL
#endif

#include <hwy/highway.h>

#include <cmath>
#include <span>

#include "lists/cloud-inl.hpp"
#include "simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::lists::HWY_NAMESPACE {

/// Coordinates in which some seekers lie within 1 of zero, and their reach for a point is at most 1.
///
/// Rounding to floats moves a distance by under 4 * 2^-24, and it and the arithmetic move a reach by under 10
/// * 2^-24 of itself. Reaches here are longer by more than both, so a float test never misses.
template <std::size_t kFields>
class Focus {
 public:
  static constexpr bool kHasSizes = kFields > kSize;

  HWY_INLINE Focus(const ListProblem& problem, std::span<const Site> seekers) : problem_(problem) {
    measure(seekers);
    const Vec3 half = 0.5 * (high_.center - low_.center);
    origin_ = low_.center + half;
    const double other_radius = kHasSizes ? 0 : problem.candidates.largest_radius();
    const double reach = problem.rule.reach(high_.radius, other_radius);
    const double blur = problem.blur + ContactRule::kLeastRounding;
    // The origin has been rounded, and may be at one end.
    const double size = std::max({2 * half.x, 2 * half.y, 2 * half.z, reach, blur});
    scale_ = std::ldexp(0.5, -std::ilogb(size));
    drops_points_ = !problem.rule.accepts({}, high_.radius, problem.candidates.least_radius());
    can_narrow_ = size > 16 * blur;
    const double slack = kAbsoluteSlack + blur * scale_;
    gap_ = (problem.rule.gap() * scale_ * kGrowth + slack) * (problem.rule.adds_radii() ? 0.5 : 1);
    common_reach_ = static_cast<float>(reach * scale_ * kGrowth + slack);
    doubt_ = problem.seekers.is_padded(high_.radius) ? kNeverSure : static_cast<float>(4 * slack);
    share_of_other_ = problem.rule.adds_radii() ? 1 : 0;
  }

  HWY_INLINE Cloud<kFields> load_seekers(std::span<const Site> sites, parallel::Buffer<float>& memory) const {
    return load(problem_.seekers.all(), sites, memory);
  }

  HWY_INLINE Cloud<kFields> load_candidates(std::span<const Site> sites,
                                            parallel::Buffer<float>& memory) const {
    Cloud<kFields> cloud = load(problem_.candidates.all(), sites, memory);
    if (drops_points_ || is_unfit(problem_.candidates.largest_radius())) weed(cloud);
    cloud.pad();
    return cloud;
  }

  /// Otherwise, within one set, every seeker is among the candidates.
  HWY_INLINE bool may_drop_seekers() const { return drops_points_; }

  /// Where there are no sizes.
  HWY_INLINE Floats common_reach() const { return hn::Set(df, common_reach_); }

  /// For a seeker of this size. The two sizes hold the gap and the slack between them.
  HWY_INLINE Floats reach(Floats size, const Members<kFields>& others) const {
    if constexpr (!kHasSizes) return common_reach();
    return hn::Max(hn::MulAdd(others.columns[kSize], hn::Set(df, share_of_other_), size),
                   others.columns[kSize]);
  }

  /// The same for the largest within some bounds, as keep_near() takes it.
  HWY_INLINE auto reach_of_largest(const Bounds<kFields>& bounds) const {
    return [*this, size = bounds.high.back()](const Members<kFields>& others)
               HWY_ATTR { return reach(hn::Set(df, size), others); };
  }

  /// A pair is surely accepted if its squared distance is this much under the square of `reach`.
  HWY_INLINE Floats doubt(Floats reach) const {
    return reach * hn::MulAdd(reach, hn::Set(df, 0x1p-18F), hn::Set(df, doubt_));
  }

  /// Whether seekers so close together need a focus of their own, for most pairs to be sure.
  HWY_INLINE bool is_too_wide_for(const Bounds<kFields>& seekers, std::size_t count) const {
    const float reach = kHasSizes ? seekers.high.back() : common_reach_;
    return can_narrow_ && reach < 0x1p-8F &&
           seekers.gain(seekers.widest_field()) < (count < 1024 ? 0x1p-8F : 0x1p-5F);
  }

 private:
  using Doubles = simd::HWY_NAMESPACE::Doubles;
  static constexpr auto dd = simd::HWY_NAMESPACE::dd;
  static constexpr std::size_t kDoubleLanes = simd::HWY_NAMESPACE::kLanes;
  static constexpr double kAbsoluteSlack = 0x1p-21;
  static constexpr double kGrowth = 1 + 0x1p-20;
  static constexpr float kNeverSure = 0x1p40F;
  /// The slack of a ball that is so large covers much of the focus.
  static constexpr double kHuge = 0x1p14;

  /// The sites from `first` on. Lanes past the end repeat the last.
  static HWY_INLINE std::array<Doubles, 4> fetch(std::span<const Sphere> all, std::span<const Site> sites,
                                                 std::size_t first) {
    constexpr std::size_t kAhead = 32;
    const auto load_from = [&](const auto& site_of) HWY_ATTR {
      return simd::HWY_NAMESPACE::load_transposed(
          dd, [&](std::size_t lane) { return &all[site_of(lane)].center.x; });
    };
    if (first + kAhead + kDoubleLanes > sites.size())
      return load_from([&](std::size_t lane) { return sites[std::min(first + lane, sites.size() - 1)]; });
    for (std::size_t lane = 0; lane < kDoubleLanes; ++lane)
      __builtin_prefetch(&all[sites[first + kAhead + lane]]);
    return load_from([&](std::size_t lane) { return sites[first + lane]; });
  }

  HWY_INLINE void measure(std::span<const Site> seekers) {
    const std::span<const Sphere> all = problem_.seekers.all();
    std::array<Doubles, 4> low = fetch(all, seekers, 0);
    std::array<Doubles, 4> high = low;
    for (std::size_t k = kDoubleLanes; k < seekers.size(); k += kDoubleLanes) {
      const std::array<Doubles, 4> fields = fetch(all, seekers, k);
#pragma GCC unroll 4
      for (std::size_t field = 0; field < 4; ++field) {
        low[field] = hn::Min(low[field], fields[field]);
        high[field] = hn::Max(high[field], fields[field]);
      }
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
      low_.center[axis] = hn::GetLane(hn::MinOfLanes(dd, low[axis]));
      high_.center[axis] = hn::GetLane(hn::MaxOfLanes(dd, high[axis]));
    }
    high_.radius = hn::GetLane(hn::MaxOfLanes(dd, high[kSize]));
  }

  HWY_INLINE Cloud<kFields> load(std::span<const Sphere> all, std::span<const Site> sites,
                                 parallel::Buffer<float>& memory) const {
    const hn::Rebind<float, decltype(dd)> narrow;
    const Cloud<kFields> cloud = Cloud<kFields>::in(memory, sites.size());
    const Vec3 origin = origin_;
    const Doubles scale = hn::Set(dd, scale_);
    const Doubles gap = hn::Set(dd, gap_);
    for (std::size_t k = 0; k < sites.size(); k += kDoubleLanes) {
      const std::array<Doubles, 4> fields = fetch(all, sites, k);
#pragma GCC unroll 4
      for (std::size_t field = 0; field < kFields; ++field) {
        const Doubles value = field == kSize ? hn::MulAdd(fields[field] * scale, hn::Set(dd, kGrowth), gap)
                                             : (fields[field] - hn::Set(dd, origin[field])) * scale;
        hn::StoreU(hn::DemoteTo(narrow, value), narrow, cloud.field(field) + k);
      }
    }
    std::copy_n(sites.data(), sites.size(), cloud.sites());
    return cloud;
  }

  HWY_INLINE bool is_unfit(double radius) const {
    return radius * scale_ > kHuge || problem_.candidates.is_padded(radius);
  }

  /// Drops what floats cannot: points, which a strict rule never accepts, and huge or padded balls that stay
  /// clear. One that comes near gives way to one that no seeker is sure of.
  HWY_NOINLINE void weed(Cloud<kFields>& cloud) const {
    std::size_t kept = 0;
    for (std::size_t k = 0; k < cloud.size; ++k) {
      const auto [center, radius] = problem_.candidates.all()[cloud.sites()[k]];
      const auto outside = [&, point = center](std::size_t axis) {
        return point[axis] - std::clamp(point[axis], low_.center[axis], high_.center[axis]);
      };
      const bool is_huge = is_unfit(radius);
      if (!problem_.rule.accepts({}, high_.radius, radius) ||
          (is_huge && std::hypot(outside(0), outside(1), outside(2)) >
                          problem_.outer_reach(high_.radius, radius) * ContactRule::kRounding))
        continue;
      constexpr std::array<float, 4> kStandIn{0x1p30F, 0, 0, 0x1.00001p30F};
      for (std::size_t field = 0; field < kFields; ++field)
        cloud.field(field)[kept] = is_huge ? kStandIn[field] : cloud.field(field)[k];
      cloud.sites()[kept++] = cloud.sites()[k];
    }
    cloud.size = kept;
  }

  const ListProblem& problem_;
  Sphere low_, high_;
  Vec3 origin_;
  double scale_;
  /// Each size's part of the gap and the slack.
  double gap_;
  float common_reach_;
  float doubt_;
  float share_of_other_;
  bool can_narrow_;
  bool drops_points_;
};

}  // namespace carom::lists::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
