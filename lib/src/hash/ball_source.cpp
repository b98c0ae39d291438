#include "hash/ball_source.hpp"

#include "geometry/limits.hpp"
#include "geometry/problem_limits.hpp"

#include "simd/target.hpp"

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
    hn::Store(outer + hn::Set(d, ContactRule::kLeastRounding), d, &block.fields[3][k]);
  }
  return hn::AllTrue(d, in_range);
}

}  // namespace carom::hash::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::hash {

void BallSource::load(const Members& members, std::size_t begin, std::size_t end, Vec3 negligible_blur,
                      Block<Shape::ball>& block, std::vector<Member>& /*images*/) const {
  reader_.read(members, begin, end, block);
  pad(block, negligible_blur.x);
}

void BallSource::pad(Block<Shape::ball>& block, double negligible_blur) const {
  if (!rule_.touch({}, 0, 0)) {
    for (std::size_t k = 0; k < block.size; ++k) {
      if (!rule_.touch({}, block.fields[3][k], block.fields[3][k])) flag_point(block.members[k]);
    }
  }
  if (!CAROM_KERNEL(pad_radii)(block, rule_.margin())) check_rows(problem_, rule_);
  if (ContactRule::kLeastRounding > negligible_blur) {
    for (Member& member : std::span(block.members).first(block.size)) member.flags |= kBlurred;
  }
}

std::size_t BallSource::accept(const Candidates& candidates, Pair* accepted) const {
  const auto touch = [this](const Block<Shape::ball>& i, const Block<Shape::ball>& j, std::size_t k) {
    return rule_.touch(j.center(k) - i.center(k), i.fields[3][k], j.fields[3][k]);
  };
  return reader_.accept_if(candidates, accepted, touch);
}

}  // namespace carom::hash
#endif
