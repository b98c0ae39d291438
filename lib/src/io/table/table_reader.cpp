#include "io/table/table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "geometry/limits.hpp"
#include "io/stream/text.hpp"
#include "io/table/ball_collector.hpp"
#include "io/table/box_collector.hpp"
#include "io/table/decimal_mark.hpp"
#include "io/table/plain_rows.hpp"
#include "io/table/table_layout.hpp"

namespace carom::io {
namespace {

/// Whether what was read as x looks like the ids or the types that many programs write first.
bool begins_with_labels(const Balls& balls, bool has_spare_column) {
  // Fewer rows that count up may well have been typed as places.
  constexpr std::size_t kTellingRows = 8;
  const auto is_whole = [](double value) { return as_whole(value).has_value(); };
  if (balls.size() == 0 || !std::ranges::all_of(balls.x, is_whole)) return false;
  const auto varies = [](const std::vector<double>& column) {
    return std::ranges::min(column) < std::ranges::max(column);
  };
  const bool counts_up =
      std::ranges::adjacent_find(balls.x, [](double a, double b) { return b != a + 1; }) == balls.x.end();
  const auto is_scattered = [&](const std::vector<double>& column) {
    return varies(column) && !std::ranges::all_of(column, is_whole);
  };
  const bool has_one_size = !varies(balls.radius) && balls.radius[0] > 0;
  return has_spare_column || (is_scattered(balls.y) && is_scattered(balls.z) && !has_one_size) ||
         (counts_up && balls.size() >= kTellingRows && (varies(balls.y) || varies(balls.z)));
}

class TableReader {
 public:
  TableReader(InputFile& file, const Reading& reading, TableLayout layout)
      : file_(file),
        reading_(reading),
        layout_(std::move(layout)),
        first_line_(file.line()),
        mark_(file, reading, layout_.separator),
        balls_(file, reading),
        plain_(file, layout_.columns, layout_.separator, balls_) {}

  BallFile read_counted(std::uint64_t count) {
    // No row is shorter than this.
    balls_.reserve(std::min<std::uint64_t>(count, file_.stored_bytes() / 8));
    for (std::uint64_t row = 0; row < count;) {
      const auto line = file_.next_line();
      if (line && trim(*line).empty()) continue;
      if (!line || !plain_.read(*line, mark_.settled(), count - row - 1)) {
        if (!line || equals_lower(trim(*line).substr(0, 5), "item:") || split(*line, kBlanks).size() == 1)
          file_.fail_here(fmt::format("the frame is cut short: it has {} rows, and states {}", row, count));
        split_row(*line);
        check_row_length();
        read_fields();
      }
      ++row;
    }
    return finish();
  }

  Shapes read() {
    if (layout_.holds_boxes) return read_boxes();
    return read_balls();
  }

 private:
  BallFile read_balls() {
    // A guess, and pages that are never touched cost nothing.
    if (layout_.first_row)
      balls_.reserve(file_.stored_bytes() / std::max<std::size_t>(layout_.first_row->size(), 32));
    for (auto line = layout_.first_row; line; line = file_.next_line()) {
      if (!plain_.read(*line, mark_.settled(), kMostRows) && split_if_row(*line)) read_fields();
    }
    BallFile table = finish();
    if (layout_.has_usual_order && begins_with_labels(table.balls, !layout_.columns.back().quantity)) {
      file_.fail(
          fmt::format("the table has no header, and its first column could be x, or ids or types; say which, "
                      "as with {} or {}",
                      reading_.option("columns", "x,y,z,radius"), reading_.option("columns", "id,x,y,z")));
    }
    return table;
  }

  BallFile finish() {
    mark_.check_settled();
    BallFile table = std::move(balls_).finish(layout_.columns);
    if (!note_.empty()) table.notes.push_back(note_);
    return table;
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
    mark_.check_settled();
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
    if (file_.line() == first_line_ && std::ranges::none_of(fields_, looks_like_number))
      file_.fail_here(
          "this row below the header has no numbers; if it holds units, delete it, or put them into the "
          "header, as in x (mm)");
    return true;
  }

  /// A quoted note may run over several lines.
  void split_row(std::string_view line) {
    if (split(line, layout_.separator, fields_)) return;
    constexpr std::size_t kMostLines = 1000;
    const std::size_t first_line = file_.line();
    joined_ = line;
    while (const auto more = file_.next_line()) {
      if (joined_.size() > InputFile::kWindow || file_.line() - first_line > kMostLines) break;
      joined_.append(" ").append(*more);
      if (more->find('"') != std::string_view::npos && split(joined_, layout_.separator, fields_)) return;
    }
    file_.fail_at(first_line, "a quote is never closed, or not within the limit of 1000 lines and 1 MiB");
  }

  void check_row_length() {
    const std::size_t expected = layout_.columns.size();
    while (fields_.size() > expected && fields_.back().empty()) fields_.pop_back();
    if (fields_.size() == expected) return;
    std::string hint;
    if (file_.line() == first_line_ && layout_.separator == kBlanks) {
      hint = "; if it is not cut short, list the columns with " + reading_.option("columns");
    } else if (fields_.size() < expected) {
      hint = "; is it cut short?";
    } else if (layout_.separator == ',') {
      hint = "; decimal commas need quotes or another separator";
    }
    file_.fail_here(
        fmt::format("the table has {} columns, but this row has {}{}", expected, fields_.size(), hint));
  }

  /// Where the first column holds labels, "#3" may be one.
  void check_comment_is_no_row(std::string_view line) {
    if (layout_.columns.front().quantity || quantity_named(layout_.columns.front().heading)) return;
    split(line, layout_.separator, fields_);
    if (fields_.size() == layout_.columns.size() && looks_like_number(fields_[1]))
      file_.fail_here("this may be a comment or a row; delete it, or put its first field in quotes");
  }

  /// A spreadsheet's row of totals has a number in every column, and would pass for one more ball or box.
  void check_row_is_no_summary() const {
    const std::string_view label = fields_.front();
    const std::string name = bare_name(label);
    for (const std::string_view word :
         {"total", "totals", "grandtotal", "subtotal", "sum", "average", "mean", "median", "min", "max",
          "minimum", "maximum", "summe", "gesamt", "mittelwert"}) {
      if (name == word)
        file_.fail_here(
            fmt::format("the row {} looks like a summary; delete it, or rename it", excerpt(label)));
    }
  }

  void read_field(TableColumn& column, std::string_view field) {
    if (!column.quantity) return;
    const Quantity quantity = *column.quantity;
    if (!is_whole(quantity)) return balls_.add(quantity, number_in(column, field));
    const std::string plain = quantity == Quantity::species ? std::string(field) : mark_.plain(field);
    if (const auto label = parse_label(quantity, plain, '.')) return balls_.add_whole(quantity, *label);
    const std::string problem =
        quantity >= Quantity::frozen ? "is neither 0 nor 1, nor T nor F" : "is not a whole number from 0 up";
    if (quantity != Quantity::id || !reading_.geometry_only || reading_.needs_ids || parse_number(plain))
      refuse(
          column, field,
          problem + "; to do without the column, give " + reading_.option("columns", column.heading + "=-"));
    // A search can do without ids, so there they may be names such as A7.
    note_ =
        fmt::format("{}:{}: the id {} {}, so the column {} is passed over, and balls are known by their rows",
                    file_.name(), file_.line(), excerpt(field), problem, excerpt(column.heading));
    column.pass_over(TableColumn::Unread::spare);
    balls_.drop_ids();
  }

  double number_in(const TableColumn& column, std::string_view field) {
    const std::optional<double> value = parse_number(mark_.plain(field));
    if (!value) refuse(column, field, "is not a number");
    return *value;
  }

  [[noreturn]] void refuse(const TableColumn& column, std::string_view field,
                           std::string_view problem) const {
    file_.fail_here(fmt::format("column {}: {} {}", excerpt(column.heading), excerpt(field), problem));
  }

  InputFile& file_;
  const Reading& reading_;
  TableLayout layout_;
  std::size_t first_line_;
  DecimalMark mark_;
  BallCollector balls_;
  PlainRows plain_;
  Fields fields_;
  std::string joined_;
  std::string note_;
};

}  // namespace

Shapes read_table(InputFile& file, const Reading& reading) {
  return TableReader(file, reading, read_table_layout(file, reading)).read();
}

BallFile read_counted_rows(InputFile& file, const Reading& reading, const TableHeader& header,
                           std::uint64_t count) {
  if (count > kMostRows) file.fail_here(fmt::format("{} balls are more than the limit of 2^32 - 1", count));
  if (header.names_boxes())
    file.fail_here("these columns are those of boxes, which only a plain table can hold");
  BallFile frame = TableReader(file, reading, {kBlanks, header.columns_to_read(), {}}).read_counted(count);
  if (!header.has(Quantity::z) && reading.columns.empty())
    frame.notes.push_back(file.name() + " has no column z, so it was read as flat");
  return frame;
}

}  // namespace carom::io
