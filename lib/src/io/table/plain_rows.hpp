#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "io/table/ball_collector.hpp"
#include "io/table/table_header.hpp"

namespace carom::io {

/// Reads the usual rows, which are bare numbers with decimal points, ahead of time and on all threads. Any
/// other row is left to the caller, who then also finds what is wrong with it.
class PlainRows {
 public:
  PlainRows(InputFile& file, std::span<const TableColumn> columns, char separator, BallCollector& balls);

  /// Adds the file's latest line to the balls, and then looks at up to `rows_left` more. Adds nothing, leaves
  /// `line` valid and returns false if it is not plain.
  bool read(std::string_view line, std::uint64_t rows_left);

  /// Whether a row that was added had a decimal point.
  bool has_points() const { return has_points_; }

 private:
  bool parse(std::string_view line, std::uint64_t* bits) const;
  void look_ahead(std::uint64_t rows_left);

  InputFile& file_;
  BallCollector& balls_;
  char separator_;
  /// Nothing for a column that is passed over.
  std::vector<std::optional<Quantity>> quantities_;
  bool has_points_ = false;

  /// For each line from `first_line_` on: whether it is plain, and the bits of a number for each column.
  std::size_t first_line_ = 0;
  std::vector<std::uint8_t> is_plain_;
  std::vector<std::uint64_t> bits_;
};

}  // namespace carom::io
