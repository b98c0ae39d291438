#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "carom/pair.hpp"
#include "parallel/buffer.hpp"

namespace carom::reduce {

/// Sorts the pairs whose `i` lies in one short range of rows.
class PartSorter {
 public:
  /// Where to put the next part's pairs.
  Pair* input(std::size_t count) {
    input_.reset(count);
    return input_.data();
  }

  /// Each `i` is less than 2^`row_bits` past `first_row`, and each `j` is below `second_end`.
  void sort_into(std::span<Pair> sorted, Row first_row, unsigned row_bits, std::size_t second_end);

 private:
  bool sort_short_rows(std::span<Pair> sorted, Row first_row, unsigned row_bits);
  void sort_by_radix(std::span<Pair> sorted, Row first_row, unsigned row_bits, std::size_t second_end);

  parallel::Buffer<Pair> input_;
  parallel::Buffer<std::size_t> digit_starts_;
  parallel::Buffer<std::uint32_t> row_starts_;
  /// Where each begins and ends.
  parallel::Buffer<std::array<std::uint32_t, 2>> long_rows_;
  parallel::Buffer<std::uint32_t> firsts_;
  parallel::Buffer<std::uint32_t> seconds_;
};

}  // namespace carom::reduce
