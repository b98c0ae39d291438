#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "carom/io/read.hpp"
#include "io/stream/input_file.hpp"
#include "io/table/quantity.hpp"

namespace carom::io {

struct TableColumn {
  std::string heading;
  /// Nothing for a column that is passed over.
  std::optional<Quantity> quantity;
};

/// A line of a table read as the names of its columns, with the separator that yields the most known ones.
class TableHeader {
 public:
  TableHeader(std::string_view text, std::size_t line, bool is_comment);
  /// For a format that names its columns in another way. What it does not name is not a column of the balls.
  static TableHeader of_names(const std::vector<std::string>& names, const InputFile& file);
  /// Those of ReadOptions::columns. Throws Error for one that means nothing.
  static std::vector<std::string> given_names(const ReadOptions& options);

  std::size_t line() const { return line_; }
  bool is_comment() const { return is_comment_; }
  char separator() const { return separator_; }
  std::size_t size() const { return columns_.size(); }
  std::size_t known_columns() const;
  bool has(Quantity quantity) const;
  /// Whether it names x and y, of centers or of corners, as every table's header does.
  bool names_places() const;
  /// Whether the rows are boxes: it names corners, and not all that balls need.
  bool names_boxes(const ReadOptions& options) const;

  /// The columns, with each quantity in at most one. Throws Error if one is missing or ambiguous.
  std::vector<TableColumn> columns_to_read(const InputFile& file, const ReadOptions& options) const;

  /// Throws Error for a line that stands where the header should, and does not name the centers.
  [[noreturn]] void refuse_as_unknown(const InputFile& file) const;

 private:
  bool names_centers() const { return has(Quantity::x) && has(Quantity::y); }
  bool gives_radii(const ReadOptions& options) const;
  void check_balls_complete(const InputFile& file, const ReadOptions& options) const;
  void check_boxes_complete(const InputFile& file, const ReadOptions& options) const;
  [[noreturn]] void refuse_as_lacking(const InputFile& file, Quantity quantity) const;

  std::string text_;
  std::size_t line_;
  bool is_comment_;
  char separator_;
  std::vector<TableColumn> columns_;
  bool is_exhaustive_ = false;
};

}  // namespace carom::io
