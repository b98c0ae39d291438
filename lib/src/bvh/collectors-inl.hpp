// What a walk does with the leaves that it reaches. Highway includes this once for each target.
//
// A collector has `worst_score()`, `add_leaf(first, size)`, which says whether that may have changed, and
// `finish()`.
#if defined(CAROM_BVH_COLLECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_BVH_COLLECTORS_INL
#undef CAROM_BVH_COLLECTORS_INL
#else
#define CAROM_BVH_COLLECTORS_INL
#endif

#include <bit>

#include "bvh/probes-inl.hpp"
#include "parallel/prefetch.hpp"
#include "simd/compress-inl.hpp"
#include "simd/ranks-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::bvh::HWY_NAMESPACE {

using IntTag = hn::RebindToSigned<FloatTag>;
using Ints = hn::Vec<IntTag>;
inline constexpr IntTag di;
inline constexpr std::size_t kFloatLanes = hn::MaxLanes(df);
inline constexpr std::size_t kBallsInLeaf = kLeafSize<Sphere>;

HWY_INLINE Ints ints(std::size_t value) { return hn::Set(di, static_cast<std::int32_t>(value)); }
HWY_INLINE Ints ints_from(std::size_t first) { return hn::Iota(di, 0) + ints(first); }

/// It may read past a leaf's end, and the balls have room for that.
HWY_INLINE Quads load_balls(const Sphere* first) {
#if HWY_TARGET <= HWY_AVX3
  const lanes::DoubleTag d;
  const auto two_at = [&](std::size_t k) HWY_ATTR { return hn::LoadU(d, &first[k].center.x); };
  const Doubles xz0 = hn::ConcatEven(d, two_at(2), two_at(0));
  const Doubles yr0 = hn::ConcatOdd(d, two_at(2), two_at(0));
  const Doubles xz1 = hn::ConcatEven(d, two_at(6), two_at(4));
  const Doubles yr1 = hn::ConcatOdd(d, two_at(6), two_at(4));
  return {{hn::ConcatEven(d, xz1, xz0), hn::ConcatEven(d, yr1, yr0), hn::ConcatOdd(d, xz1, xz0)},
          hn::ConcatOdd(d, yr1, yr0)};
#else
  return lanes::load_quads([&](std::size_t lane) { return &first[lane].center; });
#endif
}

/// Hands slots on as soon as there are enough of them.
template <class Probe>
class Bunches {
 public:
  HWY_INLINE Bunches(const Walk& walk, const Probe& probe)
      : walk_(walk), probe_(probe), worst_(walk.worst_score) {}

  HWY_INLINE double worst_score() const { return worst_; }

  HWY_INLINE bool add_leaf(Slot first, std::size_t size) {
    parallel::prefetch(walk_.rows + first, 1);
    if (std::same_as<Probe, PathProbe> && walk_.triangles != nullptr) {
      std::uint32_t chosen = sift_triangles(first, size);
      if (chosen == 0) return false;
      for (; chosen != 0; chosen &= chosen - 1) slots_[size_++] = first + std::countr_zero(chosen);
    } else if (walk_.balls == nullptr) {
      for (Slot slot = first; slot < first + size; ++slot) slots_[size_++] = slot;
    } else {
      const std::uint32_t chosen = sift(first, size);
      if (std::same_as<Probe, PathProbe> && chosen == 0) return false;
      append(first, chosen);
    }
    if (size_ < walk_.bunch) return false;
    finish();
    return true;
  }

  HWY_INLINE void finish() {
    if (size_ > 0) worst_ = walk_.receive({slots_.data(), std::exchange(size_, 0)});
  }

 private:
  /// A bit for each ball that may count.
  HWY_INLINE std::uint32_t sift(Slot first, std::size_t size) const {
    std::uint32_t chosen = 0;
#pragma GCC unroll 4
    for (std::size_t k = 0; k < kBallsInLeaf; k += lanes::kLanes) {
      if (lanes::kLanes < 4 && k >= size) break;
      chosen |= lanes::bits_of(probe_.may_count(load_balls(walk_.balls + first + k), worst_)) << k;
    }
    return chosen & ((1U << size) - 1);
  }

  HWY_INLINE std::uint32_t sift_triangles(Slot first, std::size_t size) const {
    std::uint32_t chosen = 0;
    if constexpr (std::same_as<Probe, PathProbe>) {
      for (std::size_t k = 0; k < size; k += lanes::kLanes) {
        const auto corners = [&](std::size_t corner) HWY_ATTR {
          const auto corner_at = [&](std::size_t lane) {
            return &walk_.triangles[first + std::min(k + lane, size - 1)][corner];
          };
          return lanes::load_quads(corner_at).vector;
        };
        chosen |= lanes::bits_of(probe_.may_meet(corners(0), corners(1), corners(2))) << k;
      }
    }
    return chosen & ((1U << size) - 1);
  }

  HWY_INLINE void append(Slot first, std::uint32_t chosen) {
#pragma GCC unroll 4
    for (std::size_t k = 0; k < kBallsInLeaf; k += kFloatLanes) {
      const std::array<std::uint8_t, 8> bits{static_cast<std::uint8_t>(chosen >> k),
                                             static_cast<std::uint8_t>(chosen >> 8)};
      size_ += lanes::store_chosen(ints_from(first + k), hn::LoadMaskBits(di, bits.data()), &slots_[size_]);
    }
  }

  const Walk& walk_;
  const Probe& probe_;
  double worst_;
  std::size_t size_ = 0;
  std::array<Slot, kMostInBunch + 2 * kBallsInLeaf> slots_;
};

#if HWY_TARGET != HWY_SCALAR

/// For the few nearest of balls that are alike. It narrows the search by itself, from the leading bits of the
/// squared distances of centers, and hands on little more than the answer.
class Shortlist {
 public:
  static HWY_INLINE bool suits(const Walk& walk, DistanceTo to) {
    const Hierarchy& tree = walk.hierarchy;
    return walk.balls != nullptr && walk.bunch <= kMostKept - 4 &&
           (to == DistanceTo::center || tree.most_radius <= 1.25 * tree.least_radius);
  }

  HWY_INLINE Shortlist(const Walk& walk, const GapProbe<true>& probe)
      : walk_(walk), point_(probe.core().min), due_(walk.bunch) {
    const double of_radius = probe.is_to_surface() ? 1 : 0;
    below_center_ = of_radius * walk.hierarchy.least_radius * (1 - kSlack) - probe.blur();
    beyond_score_ = of_radius * walk.hierarchy.most_radius * (1 + kSlack) + probe.blur();
    set_worst(walk.worst_score);
  }

  HWY_INLINE double worst_score() const { return worst_; }

  HWY_INLINE bool add_leaf(Slot first, std::size_t size) {
    parallel::prefetch(walk_.rows + first, 1);
    const auto squares_at = [&](std::size_t k) HWY_ATTR {
      const Vectors apart = load_balls(walk_.balls + first + k).vector - all(point_);
      return hn::BitCast(di, fused_dot(apart, apart));
    };
#pragma GCC unroll 4
    for (std::size_t k = 0; k < kBallsInLeaf; k += kFloatLanes) {
      const Ints keys = hn::ConcatOdd(di, squares_at(k + lanes::kLanes), squares_at(k));
      keep(keys, ints_from(first + k), hn::And(ints_from(k) < ints(size), keys < ints(end_key_)));
    }
    if (size_ < due_) return false;
    due_ = kMostKept + 1;
    size_ <= kMostKept ? narrow<kMostKept>() : narrow<2 * kMostKept>();
    if (size_ > kMostKept) hand_on();
    return true;
  }

  HWY_INLINE void finish() {
    if (size_ > 0) walk_.receive({slots_.data(), size_});
  }

 private:
  static constexpr std::size_t kMostKept = 16;
  static constexpr std::uint32_t kPlaceBits = 2 * kMostKept - 1;

  HWY_INLINE void set_worst(double worst) {
    worst_ = worst;
    const double reach = std::max(std::max(worst * (1 + kSlack), worst) + beyond_score_, 0.0);
    end_key_ = (std::bit_cast<std::uint64_t>(reach * reach) >> 32) + 1;
  }

  HWY_INLINE void keep(Ints keys, Ints slots, hn::Mask<IntTag> chosen) {
    lanes::store_chosen(keys, chosen, &keys_[size_]);
    size_ += lanes::store_chosen(slots, chosen, &slots_[size_]);
  }

  static HWY_INLINE Ints load(const std::uint32_t* first) {
    return hn::Load(di, reinterpret_cast<const std::int32_t*>(first));
  }

  /// The key that has so many lower ones, less its last bits. `kMost` is no less than the size.
  template <std::size_t kMost>
  HWY_INLINE std::uint32_t key_of_rank(std::size_t rank) const {
    alignas(64) std::array<std::int32_t, kMost> distinct;
#pragma GCC unroll 8
    for (std::size_t k = 0; k < kMost; k += kFloatLanes) {
      const Ints key = hn::Or(hn::AndNot(ints(kPlaceBits), load(&keys_[k])), ints_from(k));
      hn::Store(hn::IfThenElse(ints_from(k) < ints(size_), key, ints(INT32_MAX)), di, &distinct[k]);
    }
    const auto ranks = lanes::ranks_of(distinct);
    Ints found = hn::Zero(di);
#pragma GCC unroll 8
    for (std::size_t k = 0; k < ranks.size(); ++k)
      found =
          hn::Or(found, hn::IfThenElseZero(ranks[k] == ints(rank), hn::Load(di, &distinct[k * kFloatLanes])));
    return hn::GetLane(hn::MaxOfLanes(di, found));
  }

  template <std::size_t kMost>
  HWY_NOINLINE void narrow() {
    const std::uint64_t above = (key_of_rank<kMost>(walk_.bunch - 1) | kPlaceBits) + 1;
    set_worst(std::min(worst_, std::sqrt(std::bit_cast<double>(above << 32)) * (1 + kSlack) - below_center_));
    std::array<Ints, kMost / kFloatLanes> keys;
    std::array<Ints, kMost / kFloatLanes> slots;
#pragma GCC unroll 8
    for (std::size_t k = 0; k < keys.size(); ++k) {
      keys[k] = load(&keys_[k * kFloatLanes]);
      slots[k] = load(&slots_[k * kFloatLanes]);
    }
    const Ints size = ints(std::exchange(size_, 0));
#pragma GCC unroll 8
    for (std::size_t k = 0; k < keys.size(); ++k)
      keep(keys[k], slots[k], hn::And(ints_from(k * kFloatLanes) < size, keys[k] < ints(end_key_)));
  }

  /// For ties, and balls so far away that their keys are alike.
  HWY_NOINLINE void hand_on() {
    set_worst(std::min(worst_, walk_.receive({slots_.data(), std::exchange(size_, 0)})));
  }

  const Walk& walk_;
  Vec3 point_;
  /// A score is at least the first below the distance of its center, and at most the second.
  double below_center_, beyond_score_;
  double worst_;
  /// No ball with this key or a higher one counts.
  std::size_t end_key_;
  std::size_t size_ = 0;
  /// The size at which it narrows.
  std::size_t due_;
  alignas(64) std::array<std::uint32_t, 3 * kMostKept> keys_;
  alignas(64) std::array<Slot, 3 * kMostKept> slots_;
};

#endif

}  // namespace carom::bvh::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
