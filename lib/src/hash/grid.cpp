#include "hash/grid.hpp"

#include <algorithm>
#include <cassert>
#include <functional>
#include <numeric>
#include <ranges>

#include "simd/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hash/grid.cpp"
#include <hwy/foreach_target.h>

#include "hash/copies-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::hash::HWY_NAMESPACE {

/// A run into a neighboring column is a little over two reaches long, and should seldom overflow a vector.
float best_members_per_reach() { return std::max(1.F, 0.3F * kLanes); }

template <Shape S>
Bounds<S> measure(std::span<const Copy<S>> copies) {
  FieldVectors<S> low = load_fields(copies, 0);
  FieldVectors<S> high = low;
  for (std::size_t k = kLanes; k < copies.size(); k += kLanes) {
    const FieldVectors<S> fields = load_fields(copies, k);
    for (std::size_t field = 0; field < kFields<S>; ++field) {
      low[field] = hn::Min(low[field], fields[field]);
      high[field] = hn::Max(high[field], fields[field]);
    }
  }
  Bounds<S> bounds{};
  for (std::size_t field = 0; field < kFields<S>; ++field) {
    bounds.low[field] = hn::GetLane(hn::MinOfLanes(df, low[field]));
    bounds.high[field] = hn::GetLane(hn::MaxOfLanes(df, high[field]));
  }
  return bounds;
}

template <Shape S>
void find_cells(std::span<const Copy<S>> copies, const CellLayout& layout, std::uint32_t* cells) {
  std::array<CellLayout::Axis, 3> by_field;
  std::array<float, 3> strides{};
  std::uint32_t stride = 1;
  for (const CellLayout::Axis& axis : layout.axes) {
    by_field[axis.field] = axis;
    strides[axis.field] = static_cast<float>(stride);
    stride *= axis.cells;
  }
  for (std::size_t k = 0; k < copies.size(); k += kLanes) {
    const FieldVectors<S> fields = load_fields(copies, k);
    Floats cell = hn::Zero(df);
    for (std::size_t field = 0; field < 3; ++field) {
      cell = hn::MulAdd(cell_on(by_field[field], fields[field]), hn::Set(df, strides[field]), cell);
    }
    store_indices(hn::ConvertTo(di, cell), cells + k);
  }
}

/// Fills the grid's columns with the copies that `order` names. Scans read a vector past the last slot,
/// where a stray denormal would be slow.
template <Shape S>
void fill_slots(std::span<const Copy<S>> copies, std::uint32_t* order, Grid<S>& grid) {
  const std::size_t count = copies.size();
  std::fill_n(order + count, kLanes, 0);
  std::array<float*, kFields<S>> columns{};
  for (std::size_t field = 0; field < kFields<S>; ++field) {
    grid.fields[field].reset(count);
    columns[field] = grid.fields[field].data();
  }
  grid.rows.reset(count);
  grid.flags.reset(count);
  Row* rows = grid.rows.data();
  Flags* flags = grid.flags.data();
  Ints of_all = hn::Set(di, -1);
  Ints of_any = hn::Zero(di);
  for (std::size_t slot = 0; slot < count; slot += kLanes) {
    const auto copy_at = [&](std::size_t lane) { return copies.data() + order[slot + lane]; };
    const FieldVectors<S> fields = load_fields<S>(copy_at);
    // A copy's last four words are two fields, its row and its flags.
    const auto words =
        load_transposed(df, [&](std::size_t lane) { return &copy_at(lane)->fields[kFields<S> - 2]; });
    for (std::size_t field = 0; field < kFields<S>; ++field) {
      hn::Store(field < 3 ? fields[field] : fields[field] + hn::Set(df, kSlack / 2), df,
                columns[field] + slot);
    }
    store_indices(hn::BitCast(di, words[2]), rows + slot);
    store_indices(hn::BitCast(di, words[3]), flags + slot);
    of_all = hn::And(of_all, hn::BitCast(di, words[3]));
    of_any = hn::Or(of_any, hn::BitCast(di, words[3]));
  }
  for (float* column : columns) hn::StoreU(hn::Zero(df), df, column + count);

  std::array<Flags, kLanes> lanes{};
  store_indices(of_all, lanes.data());
  grid.flags_of_all = std::accumulate(lanes.begin(), lanes.end(), kExclusive, std::bit_and());
  store_indices(of_any, lanes.data());
  grid.flags_of_any = std::accumulate(lanes.begin(), lanes.end(), Flags{0}, std::bit_or());
}

}  // namespace carom::hash::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::hash {
namespace {

/// The cells divide the slots, and the bounds and flags hold for every one. A scan relies on these to miss
/// nothing.
template <Shape S>
[[maybe_unused]] bool is_sound(const Grid<S>& grid) {
  const auto holds_for = [&](std::size_t slot) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const float center = grid.fields[axis][slot];
      if (center < grid.bounds.low[axis] || center > grid.bounds.high[axis] ||
          grid.fields[size_field<S>(axis)][slot] > grid.largest(axis))
        return false;
    }
    return (grid.flags_of_all & ~grid.flags[slot]) == 0 && (grid.flags[slot] & ~grid.flags_of_any) == 0;
  };
  return grid.starts[0] == 0 && grid.starts[grid.layout.cells()] == grid.size() &&
         std::ranges::is_sorted(grid.starts) &&
         std::ranges::all_of(std::views::iota(std::size_t{0}, grid.size()), holds_for);
}

}  // namespace

template <Shape S>
Bounds<S> bounds_of(std::span<const Copy<S>> copies) {
  return CAROM_KERNEL(measure<S>)(copies);
}

template <Shape S>
void GridBuilder<S>::build(std::span<const Copy<S>> copies, const Bounds<S>& bounds, const Bounds<S>& seekers,
                           Grid<S>& grid) {
  grid.bounds = bounds;
  GridExtent extent{.low = {}, .length = {}, .reach = {}, .members = copies.size()};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    extent.low[axis] = bounds.low[axis];
    extent.length[axis] = bounds.high[axis] - bounds.low[axis];
    extent.reach[axis] = bounds.high[size_field<S>(axis)] + seekers.high[size_field<S>(axis)] + 4 * kSlack;
  }

  // A shell, a rod or a clump fills only part of its box. Its runs come out long, and the columns are
  // narrowed.
  const float best = CAROM_KERNEL(best_members_per_reach)();
  float per_reach = best;
  CellLayout layout = lay_out_cells(extent, per_reach);
  do {
    grid.layout = layout;
    const float reach_in_cells = extent.reach[layout.axes[0].field] * layout.axes[0].per_width;
    grid.run_length = count_cells(copies, grid) * (1 + 2 * reach_in_cells);
    if (grid.run_length < 2 * best) break;
    per_reach *= best / grid.run_length;
    layout = lay_out_cells(extent, per_reach);
  } while (2 * layout.columns() > 3 * grid.layout.columns());

  std::exclusive_scan(grid.starts.begin(), grid.starts.end(), grid.starts.begin(), 0U);
  order_.reset(copies.size());
  const std::uint32_t* starts = grid.starts.data();
  for (std::uint32_t k = 0; k < copies.size(); ++k) order_[starts[cells_[k]] + ranks_[k]] = k;
  CAROM_KERNEL(fill_slots<S>)(copies, order_.data(), grid);
  assert(is_sound(grid));
}

template <Shape S>
void GridBuilder<S>::build_unsorted(std::span<const Copy<S>> copies, Grid<S>& grid) {
  order_.reset(copies.size());
  std::iota(order_.begin(), order_.end(), 0U);
  CAROM_KERNEL(fill_slots<S>)(copies, order_.data(), grid);
}

/// Leaves each cell's count in `grid.starts`, and returns the mean number of earlier copies in a copy's cell.
template <Shape S>
float GridBuilder<S>::count_cells(std::span<const Copy<S>> copies, Grid<S>& grid) {
  cells_.reset(copies.size());
  ranks_.reset(copies.size());
  CAROM_KERNEL(find_cells<S>)(copies, grid.layout, cells_.data());
  grid.starts.assign(grid.layout.cells() + 1, 0);
  std::uint32_t* counts = grid.starts.data();
  std::uint64_t sum = 0;
  for (std::size_t k = 0; k < copies.size(); ++k) sum += ranks_[k] = counts[cells_[k]]++;
  return static_cast<float>(sum) / static_cast<float>(copies.size());
}

template Bounds<Shape::ball> bounds_of(std::span<const Copy<Shape::ball>>);
template Bounds<Shape::box> bounds_of(std::span<const Copy<Shape::box>>);
template class GridBuilder<Shape::ball>;
template class GridBuilder<Shape::box>;

}  // namespace carom::hash
#endif
