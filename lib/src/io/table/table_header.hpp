#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/table/columns.hpp"

namespace carom::io {

/// The names of a file's columns, and the rules for what a set of them must hold.
class TableHeader {
 public:
  /// The file's latest line, cut by the separator that yields the most known names.
  TableHeader(std::string_view text, bool is_comment, const InputFile& file, const Reading& reading);
  /// For a format that names its columns in another way. The user's names replace the file's.
  TableHeader(std::vector<TableColumn> columns, const InputFile& file, const Reading& reading);

  std::size_t line() const { return line_; }
  bool is_comment() const { return is_comment_; }
  char separator() const { return separator_; }
  std::size_t size() const { return columns_.size(); }
  std::size_t known_columns() const;
  /// Whether a comment with as many words as a row may be its header, in words that are not all known.
  bool could_name_columns() const;
  bool has(Quantity quantity) const;
  /// Whether it names x and y, of centers or of corners, as every table's header does.
  bool names_places() const;
  /// Whether the rows are boxes: it names corners, and not all that balls need.
  bool names_boxes() const;

  /// The columns, with each quantity in at most one. Throws Error if one is missing or ambiguous.
  std::vector<TableColumn> columns_to_read() const;

  /// Throws Error for a line that stands where the header should, and does not name the centers.
  [[noreturn]] void refuse_as_unknown() const;

 private:
  bool names_centers() const { return has(Quantity::x) && has(Quantity::y); }
  bool gives_radii() const;
  /// Whether z may be missing, since no column could be z under another name.
  bool could_be_flat() const;
  void check_balls_complete() const;
  void check_boxes_complete() const;
  [[noreturn]] void refuse_as_lacking(Quantity quantity) const;

  const InputFile* file_;
  const Reading* reading_;
  std::string text_;
  std::size_t line_;
  bool is_comment_ = false;
  char separator_ = ' ';
  std::vector<TableColumn> columns_;
};

/// What the columns of a file without names hold, by the options or by their number. Throws Error if that is
/// unclear.
std::vector<TableColumn> unnamed_columns(std::size_t count, const InputFile& file, const Reading& reading);

}  // namespace carom::io
