#include "hash/ball_source.hpp"

#include "geometry/limits.hpp"
#include "hash/widen.hpp"
#include "parallel/simd_target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hash/ball_source.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace carom::hash::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// ContactRule::outer_radius for a whole block. False if one of its numbers is out of range.
bool pad_radii(Block<Shape::ball>& block, double margin) {
  const hn::ScalableTag<double> d;
  const auto largest = hn::Set(d, kLargestLength);
  auto in_range = hn::FirstN(d, hn::Lanes(d));
  for (std::size_t k = 0; k < block.size; k += hn::Lanes(d)) {
    for (auto& field : block.fields) in_range = hn::And(in_range, hn::Abs(hn::Load(d, &field[k])) <= largest);
    const auto radius = hn::Load(d, &block.fields[3][k]);
    in_range = hn::And(in_range, radius >= hn::Zero(d));
    const auto outer = (radius + hn::Set(d, 0.5 * margin)) * hn::Set(d, ContactRule::kRounding);
    hn::Store(outer + hn::Set(d, ContactRule::kUnderflow), d, &block.fields[3][k]);
  }
  return hn::AllTrue(d, in_range);
}

}  // namespace carom::hash::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::hash {
namespace {

Columns<Shape::ball> columns_of(const BallView& balls) {
  return {balls.x(), balls.y(), balls.z(), balls.radius()};
}

}  // namespace

void BallSource::load(const Members& members, std::size_t begin, std::size_t end, Vec3 negligible_blur,
                      Block<Shape::ball>& block, std::vector<Member>& /*images*/) const {
  widen(columns_of(problem_.first), columns_of(problem_.second), members, begin, end, block);
  if (!CAROM_KERNEL(pad_radii)(block, rule_.margin())) check_rows(problem_);
  if (ContactRule::kUnderflow > negligible_blur.x) {
    for (Member& member : block.members) member.flags |= kBlurred;
  }
}

std::size_t BallSource::accept(std::span<const MemberPair> candidates, Pair* accepted) const {
  std::size_t count = 0;
  for (const auto [a, b] : candidates) {
    accepted[count] = to_pair(a, b);
    count += rule_.touch(problem_, accepted[count]) ? 1 : 0;
  }
  return count;
}

}  // namespace carom::hash
#endif
