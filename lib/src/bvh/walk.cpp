#include "bvh/walk.hpp"

#include <bit>

#include "parallel/prefetch.hpp"
#include "simd/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bvh/walk.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "bvh/probes-inl.hpp"
#include "simd/compress-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::bvh::HWY_NAMESPACE {

using IntTag = hn::RebindToSigned<FloatTag>;
using Ints = hn::Vec<IntTag>;
inline constexpr IntTag di;
constexpr std::size_t kFloatLanes = hn::MaxLanes(df);
constexpr std::int32_t kLaneBits = kWidth - 1;

/// The keys of a node's children, as integers in the same order, with each one's lane in the last bits.
class Keys {
 public:
  template <class Local>
  HWY_INLINE Keys(const Node& node, const Local& local) {
#pragma GCC unroll 4
    for (std::size_t k = 0; k < keys_.size(); ++k) {
      const Ints lanes = hn::Iota(di, static_cast<std::int32_t>(k * kFloatLanes));
      const Ints bits = hn::BitCast(di, local.keys(node, k * kFloatLanes));
      const Ints key = hn::Or(hn::And(bits, hn::Set(di, INT32_MAX & ~kLaneBits)), lanes);
      keys_[k] = hn::IfThenElse(lanes < hn::Set(di, static_cast<std::int32_t>(node.children)), key,
                                hn::Set(di, INT32_MAX));
    }
  }

  /// INT32_MAX once there is none.
  HWY_INLINE std::int32_t take_least() {
    Ints least = keys_[0];
#pragma GCC unroll 4
    for (std::size_t k = 1; k < keys_.size(); ++k) least = hn::Min(least, keys_[k]);
    least = hn::MinOfLanes(di, least);
#pragma GCC unroll 4
    for (Ints& key : keys_) key = hn::IfThenElse(key == least, hn::Set(di, INT32_MAX), key);
    return hn::GetLane(least);
  }

  /// A bit for each lane.
  HWY_INLINE std::uint32_t up_to(std::int32_t bound) const {
    std::uint32_t lanes = 0;
#pragma GCC unroll 4
    for (std::size_t k = 0; k < keys_.size(); ++k) {
      std::array<std::uint8_t, 8> bits{};
      hn::StoreMaskBits(di, keys_[k] < hn::Set(di, bound + 1), bits.data());
      lanes |= (bits[0] | std::uint32_t{bits[1]} << 8) << (k * kFloatLanes);
    }
    return lanes;
  }

 private:
  std::array<Ints, kWidth / kFloatLanes> keys_;
};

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

template <class Probe>
class Walker {
 public:
  HWY_INLINE Walker(const Walk& walk, const Probe& probe)
      : walk_(walk), probe_(probe), worst_(walk.worst_score) {}

  HWY_INLINE void run() {
    if (walk_.hierarchy.frames.empty()) return;
    enter(walk_.hierarchy.frames.front());
    if (waiting_ > 0) walk_.receive({slots_.data(), waiting_});
  }

 private:
  using Local = typename Probe::Local;
  struct InFrame {
    const Local& local;
    /// No child with a higher key counts.
    std::int32_t bound;
  };

  HWY_INLINE std::int32_t bound_in(const Local& local) const {
    return std::bit_cast<std::int32_t>(local.bound(worst_)) | kLaneBits;
  }

  void enter(const NodeFrame& frame) {
    const std::optional<Local> local = probe_.in(frame);
    if (!local) return;
    InFrame in_frame{*local, bound_in(*local)};
    descend(walk_.hierarchy.nodes[frame.root], in_frame);
  }

  void descend(const Node& node, InFrame& in_frame) {
    parallel::prefetch(node.targets.data(), 1);
    Keys keys(node, in_frame.local);
    if constexpr (Probe::kIsOrdered) {
      for (std::int32_t key = keys.take_least(); key <= in_frame.bound;) {
        const std::int32_t next = keys.take_least();
        visit(node, key & kLaneBits, in_frame);
        key = next;
      }
    } else {
      for (std::uint32_t lanes = keys.up_to(in_frame.bound); lanes != 0; lanes &= lanes - 1)
        visit(node, std::countr_zero(lanes), in_frame);
    }
  }

  HWY_INLINE void visit(const Node& node, std::size_t lane, InFrame& in_frame) {
    const std::uint32_t target = node.targets[lane];
    const std::uint8_t size = node.sizes[lane];
    if (size == Node::kInner) return descend(walk_.hierarchy.nodes[target], in_frame);
    if (size == Node::kFramed) {
      enter(walk_.hierarchy.frames[target]);
    } else {
      walk_.balls != nullptr ? sift(target, size) : void(slots_[waiting_++] = target);
      if (waiting_ < walk_.bunch) return;
      worst_ = walk_.receive({slots_.data(), std::exchange(waiting_, 0)});
    }
    in_frame.bound = bound_in(in_frame.local);
  }

  /// Reads a whole leaf's worth, for which the balls have room.
  HWY_INLINE void sift(Slot first, std::size_t size) {
    std::uint32_t chosen = 0;
#pragma GCC unroll 4
    for (std::size_t k = 0; k < kLeafSize<Sphere>; k += lanes::kLanes) {
      if (lanes::kLanes < 4 && k >= size) break;
      chosen |= lanes::bits_of(probe_.may_count(load_balls(walk_.balls + first + k), worst_)) << k;
    }
    chosen &= (1U << size) - 1;
#pragma GCC unroll 4
    for (std::size_t k = 0; k < kLeafSize<Sphere>; k += kFloatLanes) {
      const std::array<std::uint8_t, 8> bits{static_cast<std::uint8_t>(chosen >> k),
                                             static_cast<std::uint8_t>(chosen >> 8)};
      const Ints slots =
          hn::Iota(di, static_cast<std::int32_t>(k)) + hn::Set(di, static_cast<std::int32_t>(first));
      waiting_ += lanes::store_chosen(slots, hn::LoadMaskBits(di, bits.data()), &slots_[waiting_]);
    }
  }

  const Walk& walk_;
  const Probe& probe_;
  double worst_;
  std::size_t waiting_ = 0;
  std::array<Slot, kMostInBunch + 2 * kLeafSize<Sphere>> slots_;
};

void around(const Walk& walk, const Box& core) {
  Walker(walk, GapProbe<false>(walk, core, DistanceTo::surface)).run();
}
void outward(const Walk& walk, Vec3 point, DistanceTo to) {
  Walker(walk, GapProbe<true>(walk, {point, point}, to)).run();
}
void along(const Walk& walk, const Flight& flight) { Walker(walk, PathProbe(walk, flight)).run(); }

}  // namespace carom::bvh::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::bvh {

void walk_around(const Walk& walk, const Box& core) {
  static const auto kernel = CAROM_KERNEL(around);
  kernel(walk, core);
}

void walk_outward(const Walk& walk, Vec3 point, DistanceTo to) {
  static const auto kernel = CAROM_KERNEL(outward);
  kernel(walk, point, to);
}

void walk_along(const Walk& walk, const Flight& flight) {
  static const auto kernel = CAROM_KERNEL(along);
  kernel(walk, flight);
}

}  // namespace carom::bvh
#endif
