#include "hash/periodic_source.hpp"

#include <bit>

#include "geometry/problem_limits.hpp"
#include "simd/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hash/periodic_source.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace carom::hash::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using DoubleTag = hn::ScalableTag<double>;
using Doubles = hn::Vec<DoubleTag>;

/// Bounds the rounding of the minimum image and of the wrapping here, as a share of the lengths that they
/// add.
constexpr double kWrapRounding = 0x1p-48;

/// The lanes of `members` that have one of `flags`.
HWY_INLINE hn::Mask<DoubleTag> flagged(Doubles members, Flags flag) {
  const hn::RebindToUnsigned<DoubleTag> du;
  const auto bit = hn::Set(du, std::bit_cast<std::uint64_t>(Member{0, flag}));
  return hn::RebindMask(DoubleTag(), hn::TestBit(hn::BitCast(du, members), bit));
}

/// What wrapping a block needs to know of each axis.
struct WrapAxis {
  Vec3 edge;
  double per_period = 0;
  double per_width = 0;
  double edge_size = 0;
  /// Whether the axis is open and yet some edge leans along it.
  bool leaned_on = false;
};

HWY_INLINE std::array<WrapAxis, 3> wrap_axes(const PeriodicCell& cell) {
  std::array<WrapAxis, 3> axes;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Vec3 edge = cell.upright_edge(axis);
    if (cell.repeats(axis)) {
      axes[axis] = {edge, 1 / edge[axis], 1 / cell.width(axis), std::abs(edge.x) + std::abs(edge.y) + edge.z};
    } else {
      axes[axis].leaned_on = cell.upright_edge(1)[axis] != 0 || cell.upright_edge(2)[axis] != 0;
    }
  }
  return axes;
}

/// Turns centers into the cell's upright frame, and returns the sizes that this rounds with.
HWY_INLINE Doubles turn_upright(std::array<Doubles, 3>& center, const Frame& frame) {
  const DoubleTag d;
  const auto [x, y, z] = center;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Vec3 along = frame.axes[axis];
    center[axis] =
        hn::MulAdd(x, hn::Set(d, along.x), hn::MulAdd(y, hn::Set(d, along.y), z * hn::Set(d, along.z)));
  }
  return hn::Abs(x) + hn::Abs(y) + hn::Abs(z);
}

/// Moves each ball to where its flags say in the upright frame, and notes in `crossed` the axes on which it
/// sticks out of the cell. False if a ball is so large or so far out that the limits need a closer look.
bool wrap(Block<Shape::ball>& block, const PeriodicCell& cell, double negligible_blur,
          std::int32_t* crossed) {
  const DoubleTag d;
  const hn::Rebind<std::int32_t, DoubleTag> di;
  const std::array<WrapAxis, 3> axes = wrap_axes(cell);
  const Doubles quarter_width = hn::Set(d, 0.25 * cell.least_width());
  auto harmless = hn::FirstN(d, hn::Lanes(d));
  for (std::size_t k = 0; k < block.size; k += hn::Lanes(d)) {
    std::array center{hn::Load(d, &block.fields[0][k]), hn::Load(d, &block.fields[1][k]),
                      hn::Load(d, &block.fields[2][k])};
    Doubles blur = hn::Zero(d);
    if (cell.is_turned()) {
      const Doubles size = turn_upright(center, cell.frame());
      blur = size * hn::Set(d, 2 * kWrapRounding);
      harmless = hn::And(harmless, size < quarter_width * hn::Set(d, PeriodicCell::kFarthestPeriods));
    }
    // PeriodicCell::in_edges.
    const Doubles cs = center[2] * hn::Set(d, axes[2].per_period);
    const Doubles bs =
        hn::NegMulAdd(cs, hn::Set(d, axes[2].edge.y), center[1]) * hn::Set(d, axes[1].per_period);
    const Doubles along_a = hn::NegMulAdd(cs, hn::Set(d, axes[2].edge.x),
                                          hn::NegMulAdd(bs, hn::Set(d, axes[1].edge.x), center[0]));
    const std::array edges{along_a * hn::Set(d, axes[0].per_period), bs, cs};

    const Doubles own_radius = hn::Load(d, &block.fields[3][k]);
    Doubles open_blur = hn::Zero(d);
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < 3; ++axis) {
      // Up to two more edges are added, but none to a ball that lies well inside the cell.
      const Doubles reached = hn::MulAdd(own_radius, hn::Set(d, axes[axis].per_width), hn::Abs(edges[axis]));
      blur = hn::MulAdd(hn::Min(hn::Abs(edges[axis]) + hn::Set(d, 2), reached * hn::Set(d, 8)),
                        hn::Set(d, kWrapRounding * axes[axis].edge_size), blur);
      if (axes[axis].leaned_on)
        open_blur = hn::MulAdd(hn::Abs(center[axis]), hn::Set(d, kWrapRounding), open_blur);
      harmless = hn::And(harmless, hn::Abs(center[axis]) * hn::Set(d, axes[axis].per_period) <
                                       hn::Set(d, 0.5 * PeriodicCell::kFarthestPeriods));
    }
    const Doubles radius = own_radius + blur;
    harmless = hn::And(harmless, radius < quarter_width);
    hn::Store(radius + open_blur, d, &block.fields[3][k]);

    auto* member_words = reinterpret_cast<double*>(&block.members[k]);
    const Doubles members = hn::LoadU(d, member_words);
    const Doubles blurred = hn::Set(d, std::bit_cast<double>(Member{0, kBlurred}));
    hn::StoreU(hn::Or(members, hn::IfThenElseZero(blur + open_blur > hn::Set(d, negligible_blur), blurred)),
               d, member_words);

    Doubles sticks_out = hn::Zero(d);
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Doubles place = edges[axis] + hn::Set(d, PeriodicCell::kStartBeforeZero);
      const Doubles first = hn::Floor(hn::NegMulAdd(radius, hn::Set(d, axes[axis].per_width), place));
      const Doubles last = hn::Floor(hn::MulAdd(radius, hn::Set(d, axes[axis].per_width), place));
      sticks_out += hn::IfThenElseZero(first < last, hn::Set(d, 1 << axis));
      const Doubles back = first + hn::IfThenElseZero(flagged(members, kImage << axis), hn::Set(d, 1));
      for (std::size_t along = 0; along <= axis; ++along) {
        center[along] = hn::NegMulAdd(back, hn::Set(d, axes[axis].edge[along]), center[along]);
      }
    }
    for (std::size_t axis = 0; axis < 3; ++axis) hn::Store(center[axis], d, &block.fields[axis][k]);
    hn::StoreU(hn::DemoteTo(di, sticks_out), di, crossed + k);
  }
  return hn::AllTrue(d, harmless);
}

}  // namespace carom::hash::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::hash {

void PeriodicSource::load(const Members& members, std::size_t begin, std::size_t end, Vec3 negligible_blur,
                          Block<Shape::ball>& block, std::vector<Member>& images) const {
  reader_.read(members, begin, end, block);
  std::array<std::int32_t, kBlockSize> crossed;
  move_into_cell(block, negligible_blur.x, crossed.data());
  if (!members.are_rows()) return;
  for (std::size_t k = 0; k < block.size; ++k) {
    for (Flags axes = crossed[k]; axes != 0; axes = (axes - 1) & crossed[k]) {
      images.push_back({block.members[k].row, block.members[k].flags | axes * kImage});
    }
  }
}

void PeriodicSource::move_into_cell(Block<Shape::ball>& block, double negligible_blur,
                                    std::int32_t* crossed) const {
  open_.pad(block, negligible_blur);
  if (CAROM_KERNEL(wrap)(block, rule_.cell(), negligible_blur, crossed)) return;
  const std::scoped_lock lock(checking_);
  if (!all_rows_checked_) check_rows(problem_, rule_);
  all_rows_checked_ = true;
}

/// Two balls may be candidates in more than one pair of images. Only the one that the rule chooses counts.
std::size_t PeriodicSource::accept(const Candidates& candidates, Pair* accepted) const {
  const PeriodicCell& cell = rule_.cell();
  std::array<Block<Shape::ball>, 2> moved;
  return reader_.accept_if(candidates, accepted, [&](const auto& i, const auto& j, std::size_t k) {
    if (k == 0) {
      moved = {i, j};
      std::array<std::int32_t, kBlockSize> crossed;
      for (auto& block : moved) move_into_cell(block, HUGE_VAL, crossed.data());
    }
    if (problem_.within_first && i.members[k].row == j.members[k].row) return false;
    const Vec3 offset = cell.shortest(j.center(k) - i.center(k)).offset;
    const Vec3 detour = moved[1].center(k) - moved[0].center(k) - cell.upright(offset);
    const auto is_direct = [&](std::size_t axis) {
      return !cell.repeats(axis) || 2 * std::abs(detour[axis]) < cell.period(axis);
    };
    return is_direct(0) && is_direct(1) && is_direct(2) &&
           rule_.touch(offset, i.fields[3][k], j.fields[3][k]);
  });
}

}  // namespace carom::hash
#endif
