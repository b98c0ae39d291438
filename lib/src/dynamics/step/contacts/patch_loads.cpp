#include "dynamics/step/contacts/patch_loads.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "geometry/vec3_math.hpp"
#include "simd/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/step/contacts/patch_loads.cpp"
#include <hwy/foreach_target.h>

#include "laws/contact_batch-inl.hpp"
#include "simd/quad-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::dynamics::HWY_NAMESPACE {

using namespace laws::HWY_NAMESPACE;
using Sum = PatchLoads::Sum;

std::uint64_t find_blown_up(const laws::LawBatch& batch) {
  std::uint64_t sound = 0;
  for (std::size_t first = 0; first < batch.size; first += kLanes) {
    Vectors force = load(batch.force, first);
    Vectors torque = load(batch.torque_a, first);
    sound |= bits_of(dot(force, force) + dot(torque, torque) <= all(std::numeric_limits<double>::max()))
             << first;
  }
  return batch.live & ~sound;
}

/// For each end of each pair: how many bytes its sum lies after the first.
HWY_INLINE void find_sums(const laws::LawBatch& batch, const Pair* pairs, Slot first_slot, Slot slot_count,
                          std::uint32_t* offsets) {
  const hn::ScalableTag<std::uint32_t> d;
  const auto begin = hn::Set(d, first_slot);
  const auto size = hn::Set(d, slot_count);
  const auto* const slots = reinterpret_cast<const std::uint32_t*>(pairs);
  static_assert(sizeof(Sum) == 1 << 6);
  for (std::size_t k = 0; k < 2 * laws::kBatchSize; k += hn::Lanes(d))
    hn::Store(hn::ShiftLeft<6>(hn::Min(hn::LoadU(d, slots + k) - begin, size)), d, offsets + k);
  const auto unused = static_cast<std::uint32_t>(slot_count * sizeof(Sum));
  for (std::uint64_t rest = ~batch.live & first_bits(hwy::RoundUpTo(batch.size, kLanes)); rest != 0;
       rest &= rest - 1)
    std::fill_n(offsets + 2 * std::size_t{hwy::Num0BitsBelowLS1Bit_Nonzero64(rest)}, 2, unused);
}

void add_pair_loads(const laws::LawBatch& batch, const Pair* pairs, Slot first_slot, Slot slot_count,
                    Sum* sums) {
  HWY_ALIGN std::array<std::uint32_t, 2 * laws::kBatchSize> offsets;
  find_sums(batch, pairs, first_slot, slot_count, offsets.data());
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

void add_to_each(std::span<const Load> loads, Sum* sums) {
  Quad one_term = Quad::of({}, BallStore::kHostTerm);
  for (std::size_t k = 0; k < loads.size(); ++k) {
    sums[k].load.force += loads[k].force;
    double* const sum = &sums[k].padding;
    (Quad::load_four(sum + 4) + (Quad::load_three(loads[k].torque) + one_term)).store_four(sum + 4);
  }
}

/// Raises `squares` to those of the force.
HWY_INLINE void move_out(Sum& sum, Load& load, std::uint32_t& terms, Quad& squares) {
  Quad force = Quad::load_four(&sum.padding);
  squares = squares.greatest(force * force);
  load = sum.load;
  terms = static_cast<std::uint32_t>(sum.terms);
  Quad::of({}).store_four(&sum.padding);
  Quad::of({}).store_four(&sum.padding + 4);
}

/// These two return a bound on the forces.
double move_all_out(std::span<Sum> sums, Load* loads, std::uint32_t* terms) {
  Quad squares = Quad::of({});
  for (std::size_t k = 0; k < sums.size(); ++k) move_out(sums[k], loads[k], terms[k], squares);
  return std::sqrt(squares.rough_sum());
}

/// In a gas most balls have no load, and their part of the column is never touched.
double move_marked_out(std::span<Sum> sums, const std::uint64_t* marks, Load* loads, std::uint32_t* terms) {
  std::fill_n(terms, sums.size(), 0);
  Quad squares = Quad::of({});
  for (std::size_t first = 0; first < sums.size(); first += kWord) {
    for (std::uint64_t rest = marks[first / kWord] & first_bits(std::min(kWord, sums.size() - first));
         rest != 0; rest &= rest - 1) {
      const std::size_t k = first + hwy::Num0BitsBelowLS1Bit_Nonzero64(rest);
      move_out(sums[k], loads[k], terms[k], squares);
    }
  }
  return std::sqrt(squares.rough_sum());
}

}  // namespace carom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::dynamics {

std::uint64_t blown_up(const laws::LawBatch& batch) { return CAROM_KERNEL(find_blown_up)(batch); }

void PatchLoads::start(const Patch& patch, bool is_sparse) {
  const bool was_clear = std::exchange(is_clear_, false);
  if (!was_clear || sums_.size() <= patch.size()) sums_.assign(std::max(sums_.size(), patch.size() + 1), {});
  begin_ = patch.begin;
  size_ = patch.end - patch.begin;
  is_sparse_ = is_sparse;
  loaded_.assign(words_for(size_ + 1), 0);
}

void PatchLoads::add(const laws::LawBatch& batch, const Pair* pairs) {
  CAROM_KERNEL(add_pair_loads)(batch, pairs, begin_, size_, sums_.data());
  for (std::size_t k = 0; is_sparse_ && k < batch.size; ++k) {
    mark(std::min(pairs[k].i - begin_, size_));
    mark(std::min(pairs[k].j - begin_, size_));
  }
}

void PatchLoads::add(std::span<const Load> loads) {
  CAROM_KERNEL(add_to_each)(loads, sums_.data());
  is_sparse_ = false;
}

double PatchLoads::finish(BallStore& balls) {
  const std::span<Sum> own(sums_.data(), size_);
  const double most_force =
      is_sparse_
          ? CAROM_KERNEL(move_marked_out)(own, loaded_.data(), &balls.load[begin_], &balls.load_terms[begin_])
          : CAROM_KERNEL(move_all_out)(own, &balls.load[begin_], &balls.load_terms[begin_]);
  sums_[size_] = {};
  is_clear_ = true;
  return most_force;
}

}  // namespace carom::dynamics
#endif
