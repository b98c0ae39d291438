#include "io/table/table_header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "carom/error.hpp"
#include "io/stream/fields.hpp"

namespace carom::io {
namespace {

char separator_of_header(std::string_view text) {
  return std::ranges::max({'\t', ';', '|', ',', kBlanks}, {}, [&](char separator) {
    return std::ranges::count_if(
        split(text, separator), [](std::string_view heading) { return quantity_named(heading).has_value(); });
  });
}

/// Why two columns cannot both be read; empty if they can.
std::string conflict_between(const TableColumn& a, const TableColumn& b) {
  if (!a.quantity || !b.quantity) return {};
  if (*a.quantity == *b.quantity)
    return fmt::format("both give {}; rename one, or choose with --columns", name_of(*a.quantity));
  const std::string_view unit = unit_of(a.heading);
  const std::string_view other_unit = unit_of(b.heading);
  const bool both_lengths = is_corner(*a.quantity) || (is_geometry(*a.quantity) && is_geometry(*b.quantity));
  if (both_lengths && !unit.empty() && !other_unit.empty() && unit != other_unit)
    return "are in different units; convert one";
  return {};
}

}  // namespace

TableHeader::TableHeader(std::string_view text, std::size_t line, bool is_comment)
    : text_(trim(text)), line_(line), is_comment_(is_comment), separator_(separator_of_header(text)) {
  for (const std::string_view heading : split(text, separator_))
    columns_.push_back({std::string(heading), quantity_named(heading)});
  while (!columns_.empty() && columns_.back().heading.empty()) columns_.pop_back();
  // In r, g, b the first is a color.
  for (std::size_t k = 0; k + 2 < columns_.size(); ++k) {
    if (equals_lower(columns_[k].heading + columns_[k + 1].heading + columns_[k + 2].heading, "rgb"))
      columns_[k].quantity.reset();
  }
}

TableHeader TableHeader::of_names(const std::vector<std::string>& names, const InputFile& file) {
  TableHeader header("", file.line(), false);
  header.text_ = fmt::format("{}", fmt::join(names, " "));
  header.is_exhaustive_ = true;
  for (const std::string& name : names) header.columns_.push_back({name, quantity_named(name)});
  if (!header.names_places())
    header.refuse_as_lacking(file, header.has(Quantity::x) ? Quantity::y : Quantity::x);
  return header;
}

std::vector<std::string> TableHeader::given_names(const ReadOptions& options) {
  const Fields names = split(options.columns, options.columns.find(',') == std::string::npos ? kBlanks : ',');
  for (const std::string_view name : names) {
    if (name != "-" && !quantity_named(name))
      throw Error(fmt::format(
          "--columns: {} names nothing that a ball has; write - for a column to pass over", excerpt(name)));
  }
  return {names.begin(), names.end()};
}

std::size_t TableHeader::known_columns() const {
  return size() - static_cast<std::size_t>(
                      std::ranges::count(columns_, std::optional<Quantity>(), &TableColumn::quantity));
}

bool TableHeader::has(Quantity quantity) const {
  return std::ranges::any_of(columns_,
                             [&](const TableColumn& column) { return column.quantity == quantity; });
}

bool TableHeader::names_places() const {
  return names_centers() ||
         ((has(Quantity::xmin) || has(Quantity::xmax)) && (has(Quantity::ymin) || has(Quantity::ymax)));
}

bool TableHeader::names_boxes(const ReadOptions& options) const {
  if (names_centers() && gives_radii(options)) return false;
  return !names_centers() || (has(Quantity::xmin) && has(Quantity::xmax));
}

bool TableHeader::gives_radii(const ReadOptions& options) const {
  return has(Quantity::radius) || has(Quantity::diameter) || options.radius;
}

std::vector<TableColumn> TableHeader::columns_to_read(const InputFile& file,
                                                      const ReadOptions& options) const {
  const bool boxes = names_boxes(options);
  boxes ? check_boxes_complete(file, options) : check_balls_complete(file, options);
  std::vector<TableColumn> columns = columns_;
  for (auto column = columns.begin(); column != columns.end(); ++column) {
    const bool redundant = (column->quantity == Quantity::diameter && has(Quantity::radius)) ||
                           (column->quantity == Quantity::density && has(Quantity::mass));
    if (redundant || (column->quantity && is_corner(*column->quantity) != boxes)) column->quantity.reset();
    if (!column->quantity) continue;
    for (auto earlier = columns.begin(); earlier != column; ++earlier) {
      const std::string conflict = conflict_between(*earlier, *column);
      if (conflict.empty()) continue;
      file.fail_at(line_, fmt::format("the columns {} and {} {}", excerpt(earlier->heading),
                                      excerpt(column->heading), conflict));
    }
  }
  return columns;
}

void TableHeader::refuse_as_unknown(const InputFile& file) const {
  file.fail_at(line_, fmt::format("{} does not name the columns x and y; a table needs a header such as "
                                  "x,y,z,radius, or only numbers in that order; for boxes, "
                                  "xmin,ymin,zmin,xmax,ymax,zmax. Otherwise name its columns with --columns",
                                  excerpt(text_)));
}

void TableHeader::check_balls_complete(const InputFile& file, const ReadOptions& options) const {
  // A table is flat only if none of its columns could be z under another name.
  if (!has(Quantity::z) && known_columns() < size() && !is_exhaustive_) refuse_as_lacking(file, Quantity::z);
  if (!gives_radii(options)) {
    file.fail_at(line_, fmt::format("the header {} has no column radius or diameter; "
                                    "name one with --columns, or give one radius for all with --radius",
                                    excerpt(text_)));
  }
}

void TableHeader::check_boxes_complete(const InputFile& file, const ReadOptions& options) const {
  if (options.radius) file.fail_at(line_, "the table holds boxes, which take no --radius");
  const bool flat =
      !has(Quantity::zmin) && !has(Quantity::zmax) && !has(Quantity::z) && known_columns() == size();
  for (const Quantity quantity : kCornerQuantities) {
    const bool along_z = quantity == Quantity::zmin || quantity == Quantity::zmax;
    if (!has(quantity) && !(flat && along_z)) refuse_as_lacking(file, quantity);
  }
}

void TableHeader::refuse_as_lacking(const InputFile& file, Quantity quantity) const {
  file.fail_at(line_, fmt::format("the header {} has no column {}; name the columns with --columns",
                                  excerpt(text_), name_of(quantity)));
}

}  // namespace carom::io
