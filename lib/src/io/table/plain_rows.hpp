#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "io/table/ball_collector.hpp"

namespace carom::io {

/// Reads the usual rows, which leave no doubt, ahead of time and on all threads. Any other
/// row is left to the caller, who then also finds what is wrong with it.
class PlainRows {
 public:
  /// `columns` must outlive it.
  PlainRows(InputFile& file, std::span<const TableColumn> columns, char separator, BallCollector& balls)
      : file_(file), columns_(columns), separator_(separator), balls_(balls), bits_(columns.size()) {}

  /// Adds the file's latest line to the balls, and then looks at up to `rows_left` more. Adds nothing, leaves
  /// `line` valid and returns false if it is not plain.
  bool read(std::string_view line, char decimal_mark, std::uint64_t rows_left);

 private:
  bool parse(std::string_view line, char decimal_mark, std::uint64_t* bits) const;
  void look_ahead(char decimal_mark, std::uint64_t rows_left);

  InputFile& file_;
  std::span<const TableColumn> columns_;
  char separator_;
  BallCollector& balls_;

  /// For each line from `first_line_` on: whether it is plain, and the bits of a number for each column.
  std::size_t first_line_ = 0;
  std::vector<std::uint8_t> is_plain_;
  std::vector<std::uint64_t> bits_;
};

}  // namespace carom::io
