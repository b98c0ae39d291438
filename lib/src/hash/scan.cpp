#include "hash/scan.hpp"

#include "simd/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hash/scan.cpp"
#include <hwy/foreach_target.h>

#include "hash/run_tester-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::hash::HWY_NAMESPACE {

/// For a stretch of slots: the cells that each reaches in its own column, and which of them reach into each
/// of the four neighboring columns that make up half a neighborhood.
struct Reaches {
  static constexpr std::size_t kSlots = 256;
  using Indices = std::array<std::uint32_t, kSlots + kLanes>;

  Indices first_cell;
  Indices end_cell;
  Indices end_slot;
  std::array<Indices, 4> reaching;
  std::array<std::size_t, 4> count;
};

/// The runs of those slots in the neighboring columns. Listing them first leaves the tests no branch that
/// depends on a run's length.
struct Runs {
  using Indices = std::array<std::uint32_t, 4 * Reaches::kSlots + 1>;

  HWY_INLINE void list(const Reaches& reaches, const std::uint32_t* starts,
                       const std::array<std::size_t, 4>& offsets) {
    std::size_t runs = 0;
    std::size_t long_runs = 0;
    for (std::size_t side = 0; side < offsets.size(); ++side) {
      const std::uint32_t* const beside = starts + offsets[side];
      for (const std::uint32_t k : std::span(reaches.reaching[side]).first(reaches.count[side])) {
        const std::uint32_t first = beside[reaches.first_cell[k]];
        const std::uint32_t length = beside[reaches.end_cell[k]] - first;
        seekers[runs] = k;
        firsts[runs] = first;
        lengths[runs] = length;
        longer_than_vector[long_runs] = static_cast<std::uint32_t>(runs);
        long_runs += static_cast<std::size_t>(length > kLanes);
        runs += static_cast<std::size_t>(length > 0);
      }
    }
    count = runs;
    long_count = long_runs;
  }

  Indices seekers, firsts, lengths, longer_than_vector;
  std::size_t count, long_count;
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
                           hn::Set(df, grid.largest(field) + kSlack);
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
  Reaches reaches;
  Runs runs;
  for (std::size_t first = slots.begin; first < slots.end; first += Reaches::kSlots) {
    const std::size_t last = std::min(slots.end, first + Reaches::kSlots);
    find_reaches(grid, {first, last}, reaches);
    // In a loop of their own, since a vector cannot be read at once from numbers that were just stored
    // singly.
    for (std::size_t k = 0; k < last - first; ++k) reaches.end_slot[k] = starts[reaches.end_cell[k]];
    std::fill_n(&reaches.end_slot[last - first], kLanes, 0);
    runs.list(reaches, starts, offsets);
    for (std::size_t slot = first; slot < last; slot += kLanes)
      tester.test_following(slot, load_indices(&reaches.end_slot[slot - first]));
    for (std::size_t run = 0; run < runs.count; ++run)
      tester.test_front(tester.seeker(first + runs.seekers[run]), runs.firsts[run], runs.lengths[run]);
    for (const std::size_t run : std::span(runs.longer_than_vector).first(runs.long_count))
      tester.test_run(tester.seeker(first + runs.seekers[run]), runs.firsts[run] + kLanes,
                      runs.firsts[run] + runs.lengths[run]);
  }
  tester.flush();
}

template <Shape S>
void test_across(const Grid<S>& seekers, SlotRange slots, const Grid<S>& grid, Settler<S>& settler) {
  const std::array<CellLayout::Axis, 3> axes = grid.layout.axes;
  RunTester<S> tester(seekers, grid, settler);
  for (std::size_t seeker = slots.begin; seeker < slots.end; ++seeker) {
    // The error of a float grows with a ball that is larger than the tile. Boxes have been cut to size.
    const float extra_slack = S == Shape::ball ? 2 * kSlack * seekers.fields[3][seeker] : 0;
    std::array<std::uint32_t, 3> first{};
    std::array<std::uint32_t, 3> last{};
    bool apart = false;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::size_t field = axes[axis].field;
      const float center = seekers.fields[field][seeker];
      const float reach =
          seekers.fields[size_field<S>(field)][seeker] + grid.largest(field) + kSlack + 2 * extra_slack;
      first[axis] = axes[axis].cell(center - reach);
      last[axis] = axes[axis].cell(center + reach);
      apart |= center + reach < grid.bounds.low[field] || center - reach > grid.bounds.high[field];
    }
    if (apart) continue;
    const auto widened = tester.seeker(seeker, extra_slack);
    for (std::size_t up = first[2]; up <= last[2]; ++up) {
      for (std::size_t right = first[1]; right <= last[1]; ++right) {
        const std::uint32_t* column = &grid.starts[(up * axes[1].cells + right) * axes[0].cells];
        tester.test_run(widened, column[first[0]], column[last[0] + 1]);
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
template void scan_within(const Grid<Shape::box>&, SlotRange, Settler<Shape::box>&);
template void scan_across(const Grid<Shape::ball>&, SlotRange, const Grid<Shape::ball>&,
                          Settler<Shape::ball>&);
template void scan_across(const Grid<Shape::box>&, SlotRange, const Grid<Shape::box>&, Settler<Shape::box>&);

}  // namespace carom::hash
#endif
