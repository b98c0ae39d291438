#include "hash/scan.hpp"

#include "parallel/simd_target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hash/scan.cpp"
#include <hwy/foreach_target.h>

#include "hash/copies-inl.hpp"
#include "parallel/compress-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::hash::HWY_NAMESPACE {

using parallel::HWY_NAMESPACE::store_chosen;

/// Tests one seeker at a time against runs of a grid, a vector at a time, and notes the hits without a
/// branch.
template <Shape S>
class RunTester {
 public:
  HWY_INLINE RunTester(const Grid<S>& seekers, const Grid<S>& grid, Settler<S>& settler)
      : seekers_(seekers), grid_(grid), settler_(settler), hits_(settler.hits()) {
    for (std::size_t field = 0; field < kFields<S>; ++field) {
      seeker_fields_[field] = seekers.fields[field].data();
      grid_fields_[field] = grid.fields[field].data();
    }
  }

  HWY_INLINE void test(std::size_t seeker, std::size_t from, std::size_t to, float slack) {
    FieldVectors<S> own;
    for (std::size_t field = 0; field < kFields<S>; ++field)
      own[field] = hn::Set(df, seeker_fields_[field][seeker]);
    for (std::size_t field = 3; field < kFields<S>; ++field) own[field] += hn::Set(df, slack);
    const Ints end = hn::Set(di, static_cast<std::int32_t>(to));
    tests_ += to - from;
    do {
      const Ints slots = lanes_ + hn::Set(di, static_cast<std::int32_t>(from));
      const auto [depth, error] = overlap(own, from, slack);
      const auto hit = hn::And(hn::RebindMask(di, depth >= hn::Zero(df)), slots < end);
      const Ints doubt = hn::And(hn::BitCast(di, depth - error), hn::Set(di, Hits::kDoubtful));
      store_indices(hn::Set(di, static_cast<std::int32_t>(seeker)), &hits_.seekers[count_]);
      count_ += store_chosen(hn::Or(slots, doubt), hit, &hits_.slots[count_]);
      if (HWY_UNLIKELY(count_ >= Hits::kBatch)) flush();
      from += kLanes;
    } while (HWY_UNLIKELY(from < to));
  }

  HWY_INLINE void flush() {
    settler_.settle(std::exchange(count_, 0), seekers_.members.data(), grid_.members.data(),
                    std::exchange(tests_, 0));
  }

 private:
  /// How deep the shapes overlap when the seeker is `slack` larger, and how much of that may be error.
  HWY_INLINE std::array<Floats, 2> overlap(const FieldVectors<S>& own, std::size_t from, float slack) const {
    const auto other = [&](std::size_t field) HWY_ATTR { return hn::LoadU(df, grid_fields_[field] + from); };
    if constexpr (S == Shape::ball) {
      // In squares: reach^2 - distance^2 >= 4 slack reach implies distance <= reach - 2 slack.
      const Floats reach = own[3] + other(3);
      Floats depth = reach * reach;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const Floats apart = own[axis] - other(axis);
        depth = hn::NegMulAdd(apart, apart, depth);
      }
      return {depth, reach * hn::Set(df, 4 * slack)};
    } else {
      const auto along = [&](std::size_t axis) HWY_ATTR {
        return (own[3 + axis] + other(3 + axis)) - hn::Abs(own[axis] - other(axis));
      };
      return {hn::Min(hn::Min(along(0), along(1)), along(2)), hn::Set(df, 2 * slack)};
    }
  }

  const Grid<S>& seekers_;
  const Grid<S>& grid_;
  Settler<S>& settler_;
  Hits& hits_;
  std::array<const float*, kFields<S>> seeker_fields_{};
  std::array<const float*, kFields<S>> grid_fields_{};
  Ints lanes_ = hn::Iota(di, 0);
  std::size_t count_ = 0;
  std::size_t tests_ = 0;
};

/// For a stretch of slots: the cells that each reaches in its own column, and which of them reach into each
/// of the four neighboring columns that make up half a neighborhood.
struct Reaches {
  static constexpr std::size_t kSlots = 256;
  using Indices = std::array<std::uint32_t, kSlots + kLanes>;

  Indices first_cell;
  Indices end_cell;
  std::array<Indices, 4> reaching;
  std::array<std::size_t, 4> count;
};

template <Shape S>
void find_reaches(const Grid<S>& grid, SlotRange slots, Reaches& reaches) {
  const std::array<CellLayout::Axis, 3> axes = grid.layout.axes;
  const auto size = static_cast<std::int32_t>(slots.end - slots.begin);
  std::array<std::size_t, 4> count{};
  for (std::int32_t k = 0; k < size; k += kLanes) {
    std::array<Floats, 3> below;
    std::array<Floats, 3> own;
    std::array<Floats, 3> above;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::size_t field = axes[axis].field;
      const Floats center = hn::LoadU(df, &grid.fields[field][slots.begin + k]);
      const Floats reach = hn::LoadU(df, &grid.fields[size_field<S>(field)][slots.begin + k]) +
                           hn::Set(df, grid.largest(field) + 2 * kSlack);
      below[axis] = cell_on(axes[axis], center - reach);
      own[axis] = cell_on(axes[axis], center);
      above[axis] = cell_on(axes[axis], center + reach);
    }
    const Floats column = hn::MulAdd(own[2], hn::Set(df, static_cast<float>(axes[1].cells)), own[1]) *
                          hn::Set(df, static_cast<float>(axes[0].cells));
    store_indices(hn::ConvertTo(di, column + below[0]), &reaches.first_cell[k]);
    store_indices(hn::ConvertTo(di, column + above[0]) + hn::Set(di, 1), &reaches.end_cell[k]);

    const Ints index = hn::Iota(di, 0) + hn::Set(di, k);
    const auto real = index < hn::Set(di, size);
    const auto left = hn::RebindMask(di, below[1] < own[1]);
    const auto right = hn::And(real, hn::RebindMask(di, own[1] < above[1]));
    const auto up = hn::And(real, hn::RebindMask(di, own[2] < above[2]));
    count[0] += store_chosen(index, right, &reaches.reaching[0][count[0]]);
    count[1] += store_chosen(index, hn::And(up, left), &reaches.reaching[1][count[1]]);
    count[2] += store_chosen(index, up, &reaches.reaching[2][count[2]]);
    count[3] += store_chosen(index, hn::And(up, right), &reaches.reaching[3][count[3]]);
  }
  reaches.count = count;
}

template <Shape S>
void test_within(const Grid<S>& grid, SlotRange slots, Settler<S>& settler) {
  const std::size_t right = grid.layout.axes[0].cells;
  const std::size_t up = right * grid.layout.axes[1].cells;
  const std::array<std::size_t, 4> offsets{right, up - right, up, up + right};
  const std::uint32_t* starts = grid.starts.data();
  RunTester<S> tester(grid, grid, settler);
  Reaches reaches;  // NOLINT(*-member-init)
  for (std::size_t first = slots.begin; first < slots.end; first += Reaches::kSlots) {
    const std::size_t last = std::min(slots.end, first + Reaches::kSlots);
    find_reaches(grid, {first, last}, reaches);
    for (std::size_t slot = first; slot < last; ++slot) {
      tester.test(slot, slot + 1, starts[reaches.end_cell[slot - first]], kSlack);
    }
    for (std::size_t side = 0; side < offsets.size(); ++side) {
      if (reaches.count[side] == 0) continue;
      const std::uint32_t* beside = starts + offsets[side];
      for (const std::size_t k : std::span(reaches.reaching[side]).first(reaches.count[side])) {
        tester.test(first + k, beside[reaches.first_cell[k]], beside[reaches.end_cell[k]], kSlack);
      }
    }
  }
  tester.flush();
}

template <Shape S>
void test_across(const Grid<S>& seekers, SlotRange slots, const Grid<S>& grid, Settler<S>& settler) {
  const std::array<CellLayout::Axis, 3> axes = grid.layout.axes;
  RunTester<S> tester(seekers, grid, settler);
  for (std::size_t seeker = slots.begin; seeker < slots.end; ++seeker) {
    // The error of a float grows with a seeker that is larger than the tile.
    const float slack = kSlack * (1 + 2 * seekers.fields[3][seeker]);
    std::array<std::uint32_t, 3> first{};
    std::array<std::uint32_t, 3> last{};
    bool apart = false;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::size_t field = axes[axis].field;
      const float center = seekers.fields[field][seeker];
      const float reach = seekers.fields[size_field<S>(field)][seeker] + grid.largest(field) + 2 * slack;
      first[axis] = axes[axis].cell(center - reach);
      last[axis] = axes[axis].cell(center + reach);
      apart |= center + reach < grid.bounds.low[field] || center - reach > grid.bounds.high[field];
    }
    if (apart) continue;
    for (std::size_t up = first[2]; up <= last[2]; ++up) {
      for (std::size_t right = first[1]; right <= last[1]; ++right) {
        const std::uint32_t* column = &grid.starts[(up * axes[1].cells + right) * axes[0].cells];
        tester.test(seeker, column[first[0]], column[last[0] + 1], slack);
      }
    }
  }
  tester.flush();
}

}  // namespace carom::hash::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::hash {

template <Shape S>
void scan_within(const Grid<S>& grid, SlotRange slots, Settler<S>& settler) {
  CAROM_KERNEL(test_within<S>)(grid, slots, settler);
}

template <Shape S>
void scan_across(const Grid<S>& seekers, SlotRange slots, const Grid<S>& grid, Settler<S>& settler) {
  CAROM_KERNEL(test_across<S>)(seekers, slots, grid, settler);
}

template void scan_within(const Grid<Shape::ball>&, SlotRange, Settler<Shape::ball>&);
template void scan_across(const Grid<Shape::ball>&, SlotRange, const Grid<Shape::ball>&,
                          Settler<Shape::ball>&);

}  // namespace carom::hash
#endif
