#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/ball_collector.hpp"
#include "io/box_collector.hpp"
#include "io/fields.hpp"
#include "io/formats.hpp"
#include "io/table_layout.hpp"

namespace carom::io {
namespace {

class TableReader {
 public:
  TableReader(InputFile& file, const ReadOptions& options)
      : file_(file), options_(options), layout_(read_table_layout(file, options)) {}

  Shapes read() {
    if (layout_.holds_boxes) return read_boxes();
    return BallFile{.balls = read_balls()};
  }

 private:
  Balls read_balls() {
    BallCollector balls(file_, options_);
    for_each_row([&] {
      for (std::size_t k = 0; k < layout_.columns.size(); ++k)
        read_field(layout_.columns[k], fields_[k], balls);
    });
    return std::move(balls).finish();
  }

  std::vector<Box> read_boxes() {
    BoxCollector boxes(file_);
    for_each_row([&] {
      for (std::size_t k = 0; k < layout_.columns.size(); ++k) {
        const TableColumn& column = layout_.columns[k];
        if (column.quantity) boxes.set(*column.quantity, number_in(column, fields_[k]));
      }
      boxes.end_row();
    });
    return std::move(boxes).finish();
  }

  /// Calls `visit` with each row in `fields_`.
  template <class Visit>
  void for_each_row(Visit visit) {
    for (auto line = layout_.first_row; line; line = file_.next_line()) {
      if (is_empty_row(*line)) continue;
      if (comment_in(*line)) {
        check_comment_is_no_row(*line);
        continue;
      }
      split_row(*line);
      check_row_length();
      check_row_is_no_summary();
      visit();
    }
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

  void read_field(const TableColumn& column, std::string_view field, BallCollector& balls) {
    if (!column.quantity || !balls.wants(*column.quantity)) return;
    if (!is_whole(*column.quantity)) {
      balls.add(*column.quantity, number_in(column, field));
    } else if (const auto whole = parse_whole(field)) {
      balls.add_whole(*column.quantity, *whole);
    } else {
      refuse(column, field, "is not a whole number from 0 up");
    }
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
    if (has_points_ && has_commas_)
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
  Fields fields_;
  std::string joined_;
  bool has_points_ = false;
  bool has_commas_ = false;
};

}  // namespace

bool is_text(std::string_view start) { return start.find('\0') == std::string_view::npos; }

Shapes read_table(InputFile& file, const ReadOptions& options) { return TableReader(file, options).read(); }

}  // namespace carom::io
