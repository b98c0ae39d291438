#pragma once

#include "hash/grid.hpp"
#include "hash/settle.hpp"

namespace carom::hash {

struct SlotRange {
  std::size_t begin;
  std::size_t end;
};

/// Tests each of `slots` against its half of its neighborhood in the same grid.
template <Shape S>
void scan_within(const Grid<S>& grid, SlotRange slots, Settler<S>& settler);

/// Tests each of the `slots` of `seekers` against all that it may touch in `grid`.
template <Shape S>
void scan_across(const Grid<S>& seekers, SlotRange slots, const Grid<S>& grid, Settler<S>& settler);

}  // namespace carom::hash
