#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "hash/cell_layout.hpp"
#include "hash/shape.hpp"
#include "parallel/buffer.hpp"

namespace carom::hash {

/// The least and greatest value of each field.
template <Shape S>
struct Bounds {
  std::array<float, kFields<S>> low;
  std::array<float, kFields<S>> high;
};

/// `copies` is not empty.
template <Shape S>
Bounds<S> bounds_of(std::span<const Copy<S>> copies);

/// Copies of similar size from one tile, in columns and sorted by cell. A slot is a place in them. Sizes are
/// larger by half of kSlack here, so that a float test of two never misses.
template <Shape S>
struct Grid {
  std::array<parallel::Buffer<float>, kFields<S>> fields;
  parallel::Buffer<Row> rows;
  parallel::Buffer<Flags> flags;
  /// The flags that every member has, and those that some member has.
  Flags flags_of_all = 0;
  Flags flags_of_any = 0;
  /// The first slot of each cell, and then the number of slots.
  parallel::Buffer<std::uint32_t> starts;
  CellLayout layout;
  Bounds<S> bounds{};
  /// The mean number of later members in a member's own run: the cost of a member, in pair tests.
  float run_length = 0;

  std::size_t size() const { return rows.size(); }
  Member member(std::size_t slot) const { return {rows[slot], flags[slot]}; }
  float largest(std::size_t axis) const { return bounds.high[size_field<S>(axis)] + kSlack / 2; }
};

/// A counting sort of copies into cells.
template <Shape S>
class GridBuilder {
 public:
  /// The cells suit seekers as large as the largest of `seekers`.
  void build(std::span<const Copy<S>> copies, const Bounds<S>& bounds, const Bounds<S>& seekers,
             Grid<S>& grid);

  /// A grid of one cell, for copies that only search other grids.
  void build_unsorted(std::span<const Copy<S>> copies, Grid<S>& grid);

 private:
  float count_cells(std::span<const Copy<S>> copies, Grid<S>& grid);

  parallel::Buffer<std::uint32_t> cells_;
  parallel::Buffer<std::uint32_t> ranks_;
  parallel::Buffer<std::uint32_t> order_;
};

}  // namespace carom::hash
