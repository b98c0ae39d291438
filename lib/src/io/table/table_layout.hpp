#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "io/table/table_header.hpp"

namespace carom::io {

/// How a text table is written, as its first lines tell.
struct TableLayout {
  char separator = ',';
  std::vector<TableColumn> columns;
  /// The first line below the header, which is the file's latest; nothing if the table has no rows.
  std::optional<std::string_view> first_row;
  bool holds_boxes = false;
  /// Whether nothing names the columns, so that they are taken to be in the usual order.
  bool has_usual_order = false;
};

/// Reads past any title, comments and header. Throws Error unless the columns give balls or boxes.
TableLayout read_table_layout(InputFile& file, const Reading& reading);

/// Whether a line holds nothing but separators.
bool is_empty_row(std::string_view line);
/// The text after the comment mark, if the line starts with one.
std::optional<std::string_view> comment_in(std::string_view line);

}  // namespace carom::io
