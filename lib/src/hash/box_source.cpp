#include "hash/box_source.hpp"

#include <bit>

#include "geometry/limits.hpp"
#include "hash/widen.hpp"
#include "parallel/simd_target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hash/box_source.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace carom::hash::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Turns a block's corners into centers and outer half-widths. False if one of its numbers is out of range.
bool center_boxes(Block<Shape::box>& block, double margin, Vec3 negligible_blur) {
  const hn::ScalableTag<double> d;
  const auto largest = hn::Set(d, kLargestLength);
  const auto half = hn::Set(d, 0.5);
  auto in_range = hn::FirstN(d, hn::Lanes(d));
  for (std::size_t k = 0; k < block.size; k += hn::Lanes(d)) {
    auto blurred = hn::FirstN(d, 0);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto min = hn::Load(d, &block.fields[axis][k]);
      const auto max = hn::Load(d, &block.fields[3 + axis][k]);
      in_range = hn::And(hn::And(in_range, min <= max), hn::And(hn::Neg(largest) <= min, max <= largest));
      // The center rounds by up to an ulp of the corners, which far from the origin is not small.
      const auto blur = hn::MulAdd(hn::Abs(min) + hn::Abs(max) + hn::Set(d, margin), hn::Set(d, 0x1p-51),
                                   hn::Set(d, ContactRule::kUnderflow));
      blurred = hn::Or(blurred, blur > hn::Set(d, negligible_blur[axis]));
      hn::Store(half * (min + max), d, &block.fields[axis][k]);
      hn::Store(half * (max - min + hn::Set(d, margin)) + blur, d, &block.fields[3 + axis][k]);
    }
    auto* members = reinterpret_cast<double*>(&block.members[k]);
    const auto flag = hn::IfThenElseZero(blurred, hn::Set(d, std::bit_cast<double>(Member{0, kBlurred})));
    hn::StoreU(hn::Or(hn::LoadU(d, members), flag), d, members);
  }
  return hn::AllTrue(d, in_range);
}

}  // namespace carom::hash::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::hash {
namespace {

Columns<Shape::box> columns_of(const BoxView& boxes) {
  return {boxes.min(0), boxes.min(1), boxes.min(2), boxes.max(0), boxes.max(1), boxes.max(2)};
}

}  // namespace

void BoxSource::load(const Members& members, std::size_t begin, std::size_t end, Vec3 negligible_blur,
                     Block<Shape::box>& block, std::vector<Member>& /*images*/) const {
  widen(columns_of(problem_.first), columns_of(problem_.second), members, begin, end, block);
  if (!CAROM_KERNEL(center_boxes)(block, rule_.margin(), negligible_blur)) check_rows(problem_);
}

std::size_t BoxSource::accept(std::span<const MemberPair> candidates, Pair* accepted) const {
  std::size_t count = 0;
  for (const auto [a, b] : candidates) {
    accepted[count] = to_pair(a, b);
    count += rule_.touch(problem_, accepted[count]) ? 1 : 0;
  }
  return count;
}

}  // namespace carom::hash
#endif
