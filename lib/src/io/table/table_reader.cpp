#include "io/table/table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "geometry/limits.hpp"
#include "io/stream/fields.hpp"
#include "io/table/ball_collector.hpp"
#include "io/table/box_collector.hpp"
#include "io/table/plain_rows.hpp"
#include "io/table/table_layout.hpp"

namespace carom::io {
namespace {

class TableReader {
 public:
  TableReader(InputFile& file, const ReadOptions& options, TableLayout layout)
      : file_(file),
        options_(options),
        layout_(std::move(layout)),
        balls_(file, options),
        plain_(file, layout_.columns, layout_.separator, balls_) {}

  Balls read_counted(std::uint64_t count, std::vector<std::string>* notes) {
    // No row is shorter than this.
    balls_.reserve(std::min<std::uint64_t>(count, file_.stored_bytes() / 8));
    for (std::uint64_t row = 0; row < count;) {
      const auto line = file_.next_line();
      if (line && trim(*line).empty()) continue;
      if (!line || !read_plain(*line, count - row - 1)) {
        if (!line || equals_lower(trim(*line).substr(0, 5), "item:") || split(*line, kBlanks).size() == 1)
          file_.fail_here(fmt::format("the frame is cut short: it has {} rows, and states {}", row, count));
        split_row(*line);
        check_row_length();
        read_fields();
      }
      ++row;
    }
    return std::move(balls_).finish(notes);
  }

  Shapes read() {
    if (layout_.holds_boxes) return read_boxes();
    return BallFile{.balls = read_balls()};
  }

 private:
  Balls read_balls() {
    // A guess, and pages that are never touched cost nothing.
    if (layout_.first_row)
      balls_.reserve(file_.stored_bytes() / std::max<std::size_t>(layout_.first_row->size(), 32));
    for (auto line = layout_.first_row; line; line = file_.next_line()) {
      if (!read_plain(*line, kMostRows) && split_if_row(*line)) read_fields();
    }
    return std::move(balls_).finish();
  }

  bool read_plain(std::string_view line, std::uint64_t rows_left) {
    return !has_commas_ && !ids_are_labels_ && plain_.read(line, rows_left);
  }

  void read_fields() {
    for (std::size_t k = 0; k < layout_.columns.size(); ++k) read_field(layout_.columns[k], fields_[k]);
  }

  std::vector<Box> read_boxes() {
    BoxCollector boxes(file_);
    for (auto line = layout_.first_row; line; line = file_.next_line()) {
      if (!split_if_row(*line)) continue;
      for (std::size_t k = 0; k < layout_.columns.size(); ++k) {
        const TableColumn& column = layout_.columns[k];
        if (column.quantity) boxes.set(*column.quantity, number_in(column, fields_[k]));
      }
      boxes.end_row();
    }
    return std::move(boxes).finish();
  }

  /// Fills `fields_`, unless the line is empty or a comment.
  bool split_if_row(std::string_view line) {
    if (is_empty_row(line)) return false;
    if (comment_in(line)) {
      check_comment_is_no_row(line);
      return false;
    }
    split_row(line);
    check_row_length();
    check_row_is_no_summary();
    return true;
  }

  /// A quoted note may run over several lines.
  void split_row(std::string_view line) {
    if (split(line, layout_.separator, fields_)) return;
    const std::size_t first_line = file_.line();
    joined_ = line;
    while (const auto more = file_.next_line()) {
      if (joined_.size() > InputFile::kWindow) break;
      joined_.append(" ").append(*more);
      if (more->find('"') != std::string_view::npos && split(joined_, layout_.separator, fields_)) return;
    }
    file_.fail_at(first_line, "a quote is never closed");
  }

  void check_row_length() {
    const std::size_t expected = layout_.columns.size();
    while (fields_.size() > expected && fields_.back().empty()) fields_.pop_back();
    if (fields_.size() == expected) return;
    std::string_view hint;
    if (fields_.size() < expected) {
      hint = "; is it cut short?";
    } else if (layout_.separator == ',') {
      hint = "; decimal commas need quotes or another separator";
    }
    file_.fail_here(
        fmt::format("the table has {} columns, but this row has {}{}", expected, fields_.size(), hint));
  }

  /// Where the first column holds labels, "#3" may be one.
  void check_comment_is_no_row(std::string_view line) {
    if (layout_.columns.front().quantity) return;
    split(line, layout_.separator, fields_);
    if (fields_.size() == layout_.columns.size() &&
        (parse_number(fields_[1]) || parse_comma_number(fields_[1])))
      file_.fail_here("this may be a comment or a row; delete it, or put its first field in quotes");
  }

  /// A spreadsheet's row of totals has a number in every column, and would pass for one more ball or box.
  void check_row_is_no_summary() const {
    const std::string_view label = fields_.front();
    for (const std::string_view word :
         {"total", "totals", "grand total", "subtotal", "sum", "average", "mean"}) {
      if (std::ranges::equal(label, word, {}, ascii_lower))
        file_.fail_here(
            fmt::format("the row {} looks like a summary; delete it, or rename it", excerpt(label)));
    }
  }

  void read_field(const TableColumn& column, std::string_view field) {
    if (!column.quantity || !balls_.wants(*column.quantity)) return;
    if (!is_whole(*column.quantity)) return balls_.add(*column.quantity, number_in(column, field));
    const std::optional<std::uint64_t> whole = parse_whole(field);
    // A search can do without ids, so there they may be labels such as "A1".
    if (options_.geometry_only && (ids_are_labels_ || (!whole && !balls_.has_ids()))) {
      ids_are_labels_ = true;
      return;
    }
    if (!whole) refuse(column, field, "is not a whole number from 0 up");
    balls_.add_whole(*column.quantity, *whole);
  }

  /// A table that has both 1.234 and 1,234 groups thousands with one of them, and does not say which.
  double number_in(const TableColumn& column, std::string_view field) {
    std::optional<double> value = parse_number(field);
    if (value) {
      has_points_ = has_points_ || field.find('.') != std::string_view::npos;
    } else {
      value = parse_comma_number(field);
      has_commas_ = true;
    }
    if (!value) refuse(column, field, "is not a number");
    if (has_commas_ && (has_points_ || plain_.has_points()))
      refuse(column, field,
             "has another decimal mark than earlier numbers; use one, and no thousands separator");
    return *value;
  }

  [[noreturn]] void refuse(const TableColumn& column, std::string_view field,
                           std::string_view problem) const {
    file_.fail_here(fmt::format("column {}: {} {}", excerpt(column.heading), excerpt(field), problem));
  }

  InputFile& file_;
  ReadOptions options_;
  TableLayout layout_;
  BallCollector balls_;
  PlainRows plain_;
  Fields fields_;
  std::string joined_;
  bool has_points_ = false;
  bool has_commas_ = false;
  bool ids_are_labels_ = false;
};

}  // namespace

bool is_text(std::string_view start) { return start.find('\0') == std::string_view::npos; }

Shapes read_table(InputFile& file, const ReadOptions& options) {
  return TableReader(file, options, read_table_layout(file, options)).read();
}

Balls read_counted_rows(InputFile& file, const ReadOptions& options, const TableHeader& header,
                        std::uint64_t count, std::vector<std::string>* notes) {
  if (count > kMostRows) file.fail_here(fmt::format("{} balls are more than the limit of 2^32 - 1", count));
  if (header.names_boxes(options))
    file.fail_here("these columns are those of boxes, which only a plain table can hold");
  return TableReader(file, options, {kBlanks, header.columns_to_read(file, options), {}})
      .read_counted(count, notes);
}

}  // namespace carom::io
