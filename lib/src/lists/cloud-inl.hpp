// Sites as columns of floats, and the passes that part and thin them. Highway includes this once for each
// target.
#if defined(CAROM_LISTS_CLOUD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_LISTS_CLOUD_INL
#undef CAROM_LISTS_CLOUD_INL
#else
#define CAROM_LISTS_CLOUD_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>

#include "lists/list_problem.hpp"
#include "simd/compress-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::lists::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using simd::HWY_NAMESPACE::store_chosen;

using FloatTag = hn::ScalableTag<float>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<hn::RebindToSigned<FloatTag>>;
using Lanes = hn::Mask<hn::RebindToSigned<FloatTag>>;
inline constexpr FloatTag df;
inline constexpr hn::RebindToSigned<FloatTag> di;
inline constexpr hn::RebindToUnsigned<FloatTag> du;
inline constexpr std::size_t kLanes = hn::MaxLanes(df);

/// The field after x, y and z. It is left out where all pairs have one reach.
inline constexpr std::size_t kSize = 3;

/// Columns of `kFields` floats, and one of sites. Two vectors past the end of each may be written.
template <std::size_t kFields>
struct Cloud {
  std::array<float*, kFields + 1> columns;
  std::size_t size;

  static HWY_INLINE Cloud in(parallel::Buffer<float>& memory, std::size_t size) {
    // An odd number of cache lines, so that the columns do not compete for the same places in the cache.
    const std::size_t stride = 16 * ((size / 16 + 3) | 1);
    memory.reset((kFields + 1) * stride);
    Cloud cloud{{}, size};
    for (std::size_t index = 0; index <= kFields; ++index)
      cloud.columns[index] = memory.data() + index * stride;
    return cloud;
  }

  HWY_INLINE Cloud slice(std::size_t first, std::size_t count) const {
    Cloud slice{columns, count};
    for (float*& column : slice.columns) column += first;
    return slice;
  }

  HWY_INLINE float* field(std::size_t index) const { return columns[index]; }
  HWY_INLINE Site* sites() const { return reinterpret_cast<Site*>(field(kFields)); }
  HWY_INLINE Floats load(std::size_t index, std::size_t k) const { return hn::LoadU(df, field(index) + k); }

  /// A vector of members that nothing reaches, so that loops need no mask for their last lanes.
  HWY_INLINE void pad() const {
    for (std::size_t index = 0; index < kFields; ++index)
      hn::StoreU(hn::Set(df, index == 0 ? 0x1p60F : 0), df, field(index) + size);
  }
};

/// One vector of each of a cloud's columns.
template <std::size_t kFields>
struct Members {
  std::array<Floats, kFields + 1> columns;

  HWY_INLINE Members(const Cloud<kFields>& cloud, std::size_t k) {
#pragma GCC unroll 5
    for (std::size_t index = 0; index <= kFields; ++index) columns[index] = cloud.load(index, k);
  }

  HWY_INLINE void store(const Cloud<kFields>& cloud, std::size_t k) const {
#pragma GCC unroll 5
    for (std::size_t index = 0; index <= kFields; ++index)
      hn::StoreU(columns[index], df, cloud.field(index) + k);
  }

  HWY_INLINE void append(Lanes chosen, Cloud<kFields>& cloud) const {
    std::size_t count = 0;
#pragma GCC unroll 5
    for (std::size_t index = 0; index <= kFields; ++index)
      count = store_chosen(hn::BitCast(di, columns[index]), chosen,
                           reinterpret_cast<Site*>(cloud.field(index) + cloud.size));
    cloud.size += count;
  }
};

/// The least and greatest value of each field.
template <std::size_t kFields>
struct Bounds {
  std::array<float, kFields> low, high;

  /// `cloud` is not empty.
  static HWY_INLINE Bounds of(const Cloud<kFields>& cloud) {
    Bounds bounds;
    const std::size_t last = (cloud.size - 1) / kLanes * kLanes;
    const auto is_member = hn::FirstN(df, cloud.size - last);
#pragma GCC unroll 4
    for (std::size_t field = 0; field < kFields; ++field) {
      Floats least = hn::IfThenElse(is_member, cloud.load(field, last), hn::Set(df, cloud.field(field)[0]));
      Floats most = least;
      for (std::size_t k = 0; k < last; k += kLanes) {
        least = hn::Min(least, cloud.load(field, k));
        most = hn::Max(most, cloud.load(field, k));
      }
      bounds.low[field] = hn::GetLane(hn::MinOfLanes(df, least));
      bounds.high[field] = hn::GetLane(hn::MaxOfLanes(df, most));
    }
    return bounds;
  }

  /// How much there is to gain by parting the members along a field.
  HWY_INLINE float gain(std::size_t field) const {
    return (high[field] - low[field]) * (field == kSize ? kRadiusWeight : 1);
  }

  HWY_INLINE std::size_t widest_field() const {
    std::size_t widest = 0;
    for (std::size_t field = 1; field < kFields; ++field)
      widest = gain(field) > gain(widest) ? field : widest;
    return widest;
  }
};

/// From the least value of a field, up to but not including the greatest. For many members it is their mean,
/// which parts a few strays from the rest at once.
template <std::size_t kFields>
HWY_INLINE float pivot_of(const Cloud<kFields>& cloud, const Bounds<kFields>& box, std::size_t field) {
  constexpr std::size_t kMany = 256;
  float pivot = 0.5F * (box.low[field] + box.high[field]);
  if (cloud.size >= kMany) {
    const std::size_t count = cloud.size / kLanes * kLanes;
    Floats sums = hn::Zero(df);
    for (std::size_t k = 0; k < count; k += kLanes) sums += cloud.load(field, k);
    const float mean = hn::GetLane(hn::SumOfLanes(df, sums)) / static_cast<float>(count);
    if (box.low[field] < mean && mean < box.high[field]) pivot = mean;
  }
  return pivot < box.high[field] ? pivot : box.low[field];
}

/// Reorders a cloud, and returns its members up to `pivot` and those beyond. `spare` is as large.
template <std::size_t kFields>
HWY_INLINE std::array<Cloud<kFields>, 2> part(const Cloud<kFields> cloud, std::size_t field, float pivot,
                                              Cloud<kFields> spare) {
  // Whole vectors are written, and what follows belongs to another cloud.
  const Members<kFields> following(cloud, cloud.size);
  Cloud<kFields> lower = cloud.slice(0, 0);
  spare.size = 0;
  for (std::size_t k = 0; k < cloud.size; k += kLanes) {
    const Members<kFields> members(cloud, k);
    const Lanes is_member =
        hn::Iota(di, 0) < hn::Set(di, static_cast<std::int32_t>(std::min(cloud.size - k, kLanes)));
    const Lanes is_beyond = hn::RebindMask(di, cloud.load(field, k) > hn::Set(df, pivot));
    members.append(hn::And(is_beyond, is_member), spare);
    members.append(hn::AndNot(is_beyond, is_member), lower);
  }
  const Cloud<kFields> upper = cloud.slice(lower.size, spare.size);
  for (std::size_t k = 0; k < upper.size; k += kLanes) Members<kFields>(spare, k).store(upper, k);
  following.store(cloud, cloud.size);
  return {lower, upper};
}

/// Copies those of a padded cloud that are within `reach_of(members)` of a box, in order, and pads them. `to`
/// may be the same cloud.
template <std::size_t kFields, class ReachOf>
HWY_INLINE Cloud<kFields> keep_near(Cloud<kFields> from, const Bounds<kFields>& box, const ReachOf& reach_of,
                                    Cloud<kFields> to) {
  std::array<Floats, 3> low, high;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    low[axis] = hn::Set(df, box.low[axis]);
    high[axis] = hn::Set(df, box.high[axis]);
  }
  to.size = 0;
  for (std::size_t k = 0; k < from.size; k += kLanes) {
    const Members<kFields> members(from, k);
    const Floats reach = reach_of(members);
    Floats depth = reach * reach;
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Floats outside = members.columns[axis] - hn::Clamp(members.columns[axis], low[axis], high[axis]);
      depth = hn::NegMulAdd(outside, outside, depth);
    }
    members.append(hn::RebindMask(di, depth >= hn::Zero(df)), to);
  }
  to.pad();
  return to;
}

}  // namespace carom::lists::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
