#include "io/table/table_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "io/stream/text.hpp"
#include "io/table/ball_collector.hpp"
#include "io/table/units.hpp"

namespace carom::io {
namespace {

std::size_t count_known(const std::vector<TableColumn>& columns) {
  return std::ranges::count_if(columns,
                               [](const TableColumn& column) { return column.quantity.has_value(); });
}

/// Between blanks, a unit in brackets belongs to the word before it, and a first word such as "columns:" is
/// none.
Fields headings_in(std::string_view text, char separator) {
  Fields headings;
  for (const std::string_view word : split(text, separator)) {
    const bool is_unit = separator == kBlanks && !headings.empty() && word.find_first_of("([") == 0;
    const bool is_in_unit = separator == kBlanks && !headings.empty() &&
                            headings.back().find_first_of("([") != std::string_view::npos &&
                            headings.back().find_first_of(")]") == std::string_view::npos;
    if (is_unit || is_in_unit) {
      headings.back() = {std::to_address(headings.back().begin()), std::to_address(word.end())};
    } else if (separator != kBlanks || !headings.empty() || !word.ends_with(':')) {
      headings.push_back(word);
    }
    if (headings.size() > kMostColumns) break;
  }
  while (!headings.empty() && headings.back().empty()) headings.pop_back();
  return headings;
}

}  // namespace

TableHeader::TableHeader(std::string_view text, bool is_comment, const InputFile& file,
                         const Reading& reading)
    : file_(&file), reading_(&reading), text_(trim(text)), line_(file.line()), is_comment_(is_comment) {
  const ColumnChoice choice(reading);
  for (const char separator : {'\t', ';', '|', ',', kBlanks}) {
    std::vector<TableColumn> columns = columns_named(headings_in(text, separator));
    choice.rename(columns);
    if (std::pair(count_known(columns), columns.size() > 1) <= std::pair(known_columns(), size() > 1) &&
        separator != '\t')
      continue;
    separator_ = separator;
    columns_ = std::move(columns);
  }
}

TableHeader::TableHeader(std::vector<TableColumn> columns, const InputFile& file, const Reading& reading)
    : file_(&file), reading_(&reading), line_(file.line()), columns_(std::move(columns)) {
  const ColumnChoice choice(reading);
  if (!choice.listed().empty()) columns_ = choice.listed();
  choice.rename(columns_);
  for (const TableColumn& column : columns_) text_.append(text_.empty() ? "" : " ").append(column.heading);
  if (!names_places()) refuse_as_lacking(has(Quantity::x) ? Quantity::y : Quantity::x);
}

std::size_t TableHeader::known_columns() const { return count_known(columns_); }

bool TableHeader::could_name_columns() const {
  const auto has_initial = [&](char letter) {
    return std::ranges::any_of(
        columns_, [=](const TableColumn& column) { return lowered(column.heading).starts_with(letter); });
  };
  return known_columns() > 0 || (has_initial('x') && has_initial('y'));
}

bool TableHeader::has(Quantity quantity) const {
  return std::ranges::count(columns_, quantity, &TableColumn::quantity) > 0;
}

bool TableHeader::names_places() const {
  return names_centers() ||
         ((has(Quantity::xmin) || has(Quantity::xmax)) && (has(Quantity::ymin) || has(Quantity::ymax)));
}

bool TableHeader::names_boxes() const {
  if (names_centers() && gives_radii()) return false;
  return !names_centers() || (has(Quantity::xmin) && has(Quantity::xmax));
}

bool TableHeader::gives_radii() const {
  return has(Quantity::radius) || has(Quantity::diameter) || reading_->radius;
}

bool TableHeader::could_be_flat() const {
  return std::ranges::none_of(columns_, [](const TableColumn& column) {
    return !column.quantity && column.unread == TableColumn::Unread::unknown;
  });
}

std::vector<TableColumn> TableHeader::columns_to_read() const {
  if (size() > kMostColumns)
    file_->fail_at(line_, fmt::format("there are more columns than the limit of {}", kMostColumns));
  ColumnChoice(*reading_).check_found(columns_, *file_);
  const bool boxes = names_boxes();
  boxes ? check_boxes_complete() : check_balls_complete();
  std::vector<TableColumn> columns = columns_;
  for (auto column = columns.begin(); column != columns.end(); ++column) {
    if (!column->quantity) continue;
    const Quantity quantity = *column->quantity;
    if (is_corner(quantity) != boxes) {
      column->pass_over(TableColumn::Unread::foreign);
    } else if ((!boxes && !is_wanted(quantity, *reading_)) ||
               (quantity == Quantity::species && has(Quantity::type))) {
      column->pass_over(TableColumn::Unread::spare);
    } else if (const auto first = std::ranges::find(columns, quantity, &TableColumn::quantity);
               first != column) {
      file_->fail_at(
          line_, fmt::format("the columns {} and {} both give {}; rename one, or pass it over, as with {}",
                             excerpt(first->heading), excerpt(column->heading), name_of(quantity),
                             reading_->option("columns", column->heading + "=-")));
    }
  }
  if (const std::string conflict = conflict_of_units(columns); !conflict.empty())
    file_->fail_at(
        line_,
        fmt::format(
            "{}; convert the numbers, since carom does not. If they do agree, list the columns with {}",
            conflict, reading_->option("columns")));
  return columns;
}

void TableHeader::refuse_as_unknown() const {
  file_->fail_at(line_, fmt::format("{} does not name the columns x and y; a table needs a header such as "
                                    "x,y,z,radius, or only numbers in that order; for boxes, "
                                    "xmin,ymin,zmin,xmax,ymax,zmax. Otherwise name its columns with {}",
                                    excerpt(text_), reading_->option("columns")));
}

void TableHeader::check_balls_complete() const {
  if (!has(Quantity::z) && !could_be_flat()) refuse_as_lacking(Quantity::z);
  if (!gives_radii()) {
    file_->fail_at(line_,
                   fmt::format("the header {} has no column radius or diameter; name one with {}, or give "
                               "one radius for all with {}",
                               excerpt(text_), reading_->option("columns"), reading_->option("radius")));
  }
}

void TableHeader::check_boxes_complete() const {
  if (reading_->radius)
    file_->fail_at(line_, "the table holds boxes, which take no " + reading_->option("radius"));
  const bool flat = !has(Quantity::zmin) && !has(Quantity::zmax) && !has(Quantity::z) && could_be_flat();
  for (const Quantity quantity : kCornerQuantities) {
    const bool along_z = quantity == Quantity::zmin || quantity == Quantity::zmax;
    if (!has(quantity) && !(flat && along_z)) refuse_as_lacking(quantity);
  }
}

void TableHeader::refuse_as_lacking(Quantity quantity) const {
  const std::string name = name_of(quantity);
  const std::string if_flat =
      quantity == Quantity::z ? ", or for a flat scene pass over each unknown one with HEADING=-" : "";
  file_->fail_at(
      line_, fmt::format("the header {} has no column {}; say which it is with {}{}", excerpt(text_), name,
                         reading_->option("columns", "HEADING=" + name), if_flat));
}

std::vector<TableColumn> unnamed_columns(std::size_t count, const InputFile& file, const Reading& reading) {
  Fields names{"x", "y", "z", "radius"};
  if (!reading.columns.empty()) {
    const std::size_t listed = ColumnChoice(reading).listed().size();
    if (listed != count)
      file.fail(fmt::format("there are {} columns without names, and {} lists {}", count,
                            reading.option("columns"), listed));
  } else if (count < 2 || count > names.size()) {
    file.fail(fmt::format("there are {} columns without names; say what they hold, as in {}", count,
                          reading.option("columns", "x,y,z,radius,-")));
  } else if (count < names.size() && !reading.radius) {
    file.fail(fmt::format(
        "there are only {} columns; if they are the centers, give one radius for all with {}{}", count,
        reading.option("radius"),
        count == 3 ? ", and for a flat scene give " + reading.option("columns", "x,y,radius") : ""));
  }
  names.resize(std::min(count, names.size()));
  return TableHeader(columns_named(names), file, reading).columns_to_read();
}

}  // namespace carom::io
