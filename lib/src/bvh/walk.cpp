#include "bvh/walk.hpp"

#include <bit>

#include "simd/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bvh/walk.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "bvh/collectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::bvh::HWY_NAMESPACE {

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

template <class Probe, class Collector>
class Walker {
 public:
  HWY_INLINE Walker(const Walk& walk, const Probe& probe)
      : hierarchy_(walk.hierarchy), triangles_(walk.triangles), probe_(probe), collector_(walk, probe) {}

  HWY_INLINE void run() {
    if (hierarchy_.frames.empty()) return;
    enter(hierarchy_.frames.front());
    collector_.finish();
  }

 private:
  using Local = typename Probe::Local;

  HWY_INLINE std::int32_t bound_in(const Local& local) const {
    return std::bit_cast<std::int32_t>(local.bound(collector_.worst_score())) | kLaneBits;
  }

  void enter(const NodeFrame& frame) {
    const std::optional<Local> local = probe_.in(frame);
    if (local) descend(hierarchy_.nodes[frame.root], *local, bound_in(*local));
  }

  /// No child with a key above `bound` counts. Returns the bound that holds afterwards.
  std::int32_t descend(const Node& node, const Local& local, std::int32_t bound) {
    parallel::prefetch(node.targets.data(), 1);
    Keys keys(node, local);
    if constexpr (Probe::kIsOrdered) {
      for (std::int32_t key = keys.take_least(); key <= bound;) {
        const std::size_t lane = key & kLaneBits;
        key = keys.take_least();
        if (triangles_ != nullptr && key <= bound) prefetch_child(node, key & kLaneBits);
        bound = visit(node, lane, local, bound);
      }
    } else {
      for (std::uint32_t left = keys.up_to(bound); left != 0; left &= left - 1)
        visit(node, std::countr_zero(left), local, bound);
    }
    return bound;
  }

  /// A mesh takes several times the memory of as many balls, so its walks wait for that.
  HWY_INLINE void prefetch_child(const Node& node, std::size_t lane) const {
    const std::uint32_t target = node.targets[lane];
    if (node.sizes[lane] == Node::kInner) return parallel::prefetch(&hierarchy_.nodes[target], 1);
    if (node.sizes[lane] != Node::kFramed) parallel::prefetch(triangles_ + target, 3);
  }

  HWY_INLINE std::int32_t visit(const Node& node, std::size_t lane, const Local& local, std::int32_t bound) {
    const std::uint32_t target = node.targets[lane];
    const std::uint8_t size = node.sizes[lane];
    if (size == Node::kInner) return descend(hierarchy_.nodes[target], local, bound);
    if (size != Node::kFramed) return collector_.add_leaf(target, size) ? bound_in(local) : bound;
    enter(hierarchy_.frames[target]);
    return bound_in(local);
  }

  const Hierarchy& hierarchy_;
  const Triangle* triangles_;
  const Probe& probe_;
  Collector collector_;
};

template <class Probe>
HWY_INLINE void walk_in_bunches(const Walk& walk, const Probe& probe) {
  Walker<Probe, Bunches<Probe>>(walk, probe).run();
}

void around(const Walk& walk, const Box& core) {
  walk_in_bunches(walk, GapProbe<false>(walk, core, DistanceTo::surface));
}

void outward(const Walk& walk, Vec3 point, DistanceTo to) {
  const GapProbe<true> probe(walk, {point, point}, to);
#if HWY_TARGET != HWY_SCALAR
  if (Shortlist::suits(walk, to)) return Walker<GapProbe<true>, Shortlist>(walk, probe).run();
#endif
  walk_in_bunches(walk, probe);
}

void along(const Walk& walk, const Flight& flight) { walk_in_bunches(walk, PathProbe(walk, flight)); }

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
