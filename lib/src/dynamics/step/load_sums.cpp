#include "dynamics/step/load_sums.hpp"

#include <algorithm>
#include <limits>

#include "simd/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/step/load_sums.cpp"
#include <hwy/foreach_target.h>

#include "laws/contact_batch-inl.hpp"
#include "simd/quad-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::dynamics::HWY_NAMESPACE {

using namespace laws::HWY_NAMESPACE;

std::uint64_t find_blown_up(const laws::ContactBatch& batch) {
  std::uint64_t sound = 0;
  for (std::size_t first = 0; first < batch.size; first += kLanes) {
    const Doubles push = dot(load(batch.force, first), load(batch.normal, first));
    const Doubles most =
        load(batch.reduced_mass, first) * (load(batch.radius_a, first) + load(batch.radius_b, first));
    Vectors torque = load(batch.torque_a, first);
    sound |= bits_of(hn::And(hn::Abs(push) * all(batch.dt * batch.dt) <= most,
                             dot(torque, torque) <= all(std::numeric_limits<double>::max())))
             << first;
  }
  return batch.live & ~sound;
}

/// For each end of each pair: how many bytes its sum lies after the first.
HWY_INLINE void find_sums(const laws::ContactBatch& batch, const Pair* pairs, const Patch& patch,
                          std::uint32_t* offsets) {
  const hn::ScalableTag<std::uint32_t> d;
  const auto begin = hn::Set(d, patch.begin);
  const auto size = hn::Set(d, patch.end - patch.begin);
  const auto* const slots = reinterpret_cast<const std::uint32_t*>(pairs);
  static_assert(sizeof(LoadSum) == 1 << 6);
  for (std::size_t k = 0; k < 2 * laws::kBatchSize; k += hn::Lanes(d))
    hn::Store(hn::ShiftLeft<6>(hn::Min(hn::LoadU(d, slots + k) - begin, size)), d, offsets + k);
  const auto unused = static_cast<std::uint32_t>(patch.size() * sizeof(LoadSum));
  for (std::uint64_t rest = ~batch.live & first_bits(hwy::RoundUpTo(batch.size, kLanes)); rest != 0;
       rest &= rest - 1)
    std::fill_n(offsets + 2 * std::size_t{hwy::Num0BitsBelowLS1Bit_Nonzero64(rest)}, 2, unused);
}

void add_pair_loads(const laws::ContactBatch& batch, const Pair* pairs, const Patch& patch, LoadSum* sums) {
  HWY_ALIGN std::array<std::uint32_t, 2 * laws::kBatchSize> offsets;
  find_sums(batch, pairs, patch, offsets.data());
  const auto sum_at = [=](std::uint32_t offset) {
    return reinterpret_cast<double*>(reinterpret_cast<std::byte*>(sums) + offset);
  };
  for (std::size_t first = 0, size = batch.size; first < size; first += kLanes) {
    using Rows = std::array<double, 4 * kLanes>;
    HWY_ALIGN Rows forces;
    HWY_ALIGN Rows torques_a;
    HWY_ALIGN Rows torques_b;
    Vectors force = load(batch.force, first);
    hn::StoreInterleaved4(all(0), force.x, force.y, force.z, dd, forces.data());
    Vectors a = load(batch.torque_a, first);
    hn::StoreInterleaved4(a.x, a.y, a.z, all(1), dd, torques_a.data());
    Vectors b = load(batch.torque_b, first);
    hn::StoreInterleaved4(b.x, b.y, b.z, all(1), dd, torques_b.data());
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      double* const of_a = sum_at(offsets[2 * (first + lane)]);
      double* const of_b = sum_at(offsets[2 * (first + lane) + 1]);
      Quad on_a = Quad::load_four(&forces[4 * lane]);
      (Quad::load_four(of_a) + on_a).store_four(of_a);
      (Quad::load_four(of_a + 4) + Quad::load_four(&torques_a[4 * lane])).store_four(of_a + 4);
      (Quad::load_four(of_b) - on_a).store_four(of_b);
      (Quad::load_four(of_b + 4) + Quad::load_four(&torques_b[4 * lane])).store_four(of_b + 4);
    }
  }
}

}  // namespace carom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::dynamics {

std::uint64_t blown_up(const laws::ContactBatch& batch) { return CAROM_KERNEL(find_blown_up)(batch); }

void add_loads(const laws::ContactBatch& batch, const Pair* pairs, const Patch& patch, LoadSum* sums) {
  CAROM_KERNEL(add_pair_loads)(batch, pairs, patch, sums);
}

}  // namespace carom::dynamics
#endif
