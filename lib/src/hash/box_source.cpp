#include "hash/box_source.hpp"

#include <bit>

#include "geometry/limits.hpp"
#include "geometry/problem_limits.hpp"

#include "simd/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hash/box_source.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace carom::hash::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Covers halves that underflow, and keeps the reciprocal of a tile's width finite.
constexpr double kLeastBoxBlur = 0x1p-1000;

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
                                   hn::Set(d, kLeastBoxBlur));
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

void BoxSource::load(const Members& members, std::size_t begin, std::size_t end, Vec3 negligible_blur,
                     Block<Shape::box>& block, std::vector<Member>& /*images*/) const {
  reader_.read(members, begin, end, block);
  if (!rule_.touch(Box{}, Box{})) {
    for (std::size_t k = 0; k < block.size; ++k) {
      if (block.center(k) == Vec3{block.fields[3][k], block.fields[4][k], block.fields[5][k]})
        flag_point(block.members[k]);
    }
  }
  if (!CAROM_KERNEL(center_boxes)(block, rule_.margin(), negligible_blur)) check_rows(problem_, rule_);
}

std::size_t BoxSource::accept(const Candidates& candidates, Pair* accepted) const {
  const auto touch = [this](const Block<Shape::box>& i, const Block<Shape::box>& j, std::size_t k) {
    const auto box = [k](const Block<Shape::box>& corners) {
      return Box{corners.center(k), {corners.fields[3][k], corners.fields[4][k], corners.fields[5][k]}};
    };
    return rule_.touch(box(i), box(j));
  };
  return reader_.accept_if(candidates, accepted, touch);
}

}  // namespace carom::hash
#endif
