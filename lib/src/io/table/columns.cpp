#include "io/table/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "carom/error.hpp"
#include "io/stream/text.hpp"

namespace carom::io {
namespace {

/// A vector's columns may be numbered from 0 or from 1, and only the others tell which.
std::optional<Quantity> component_named(const std::string& name, const std::set<std::string>& names) {
  const std::string stem = name.substr(0, name.size() - 1);
  if (name.empty() || stem.empty() || stem == "c" || stem == "w") return std::nullopt;
  const char first = names.contains(stem + '0') ? '0' : '1';
  const int axis = name.back() - first;
  if (axis < 0 || axis > 2 || !names.contains(stem + (first == '1' ? '3' : '1'))) return std::nullopt;
  return quantity_named(stem + "xyz"[axis]);
}

/// Gives a column what the user calls it.
void name_column(TableColumn& column, std::string_view name) {
  column.pass_over(TableColumn::Unread::spare);
  if (!name.starts_with('-')) column.quantity = quantity_named(name);
}

/// Empty if `column` is `heading`, and "x", "y" or "z" if it is that part of it.
std::optional<std::string> part_of(const TableColumn& column, const std::string& heading) {
  const std::string name = bare_name(column.heading);
  const std::string stem = bare_name(heading);
  for (const char* axis : {"", "x", "y", "z"}) {
    if (name == stem + axis) return axis;
  }
  return std::nullopt;
}

}  // namespace

std::vector<TableColumn> columns_named(std::span<const std::string_view> headings) {
  std::set<std::string> names;
  for (const std::string_view heading : headings) names.insert(bare_name(heading));
  std::vector<TableColumn> columns;
  for (const std::string_view heading : headings) {
    const std::optional<Quantity> quantity = quantity_named(heading);
    columns.push_back(
        {std::string(heading), quantity ? quantity : component_named(bare_name(heading), names)});
  }
  // That is the index of pandas.
  if (!columns.empty() && columns[0].heading.empty()) columns[0].pass_over(TableColumn::Unread::spare);
  // In r, g, b the first is a color.
  for (std::size_t k = 0; k + 2 < columns.size(); ++k) {
    if (equals_lower(columns[k].heading + columns[k + 1].heading + columns[k + 2].heading, "rgb"))
      columns[k].quantity.reset();
  }
  return columns;
}

ColumnChoice::ColumnChoice(const Reading& reading) : reading_(reading) {
  const bool renames = reading.columns.find('=') != std::string::npos;
  const bool has_commas = renames || reading.columns.find(',') != std::string::npos;
  const auto refuse = [&](std::string_view part, std::string_view problem) {
    throw Error(fmt::format("{}: {} {}", reading.option("columns"), excerpt(part), problem));
  };
  for (const std::string_view part : split(reading.columns, has_commas ? ',' : kBlanks)) {
    const std::size_t equals = part.rfind('=');
    if (renames && equals == std::string_view::npos)
      refuse(part, "has no =; either list all columns, or give each as heading=name");
    const std::string name(trim(renames ? part.substr(equals + 1) : part));
    if (name != "-" && (name.empty() || !(quantity_named(name) || (renames && quantity_named(name + 'x')))))
      refuse(name, "names nothing that a ball has; write - for a column to pass over");
    if (renames) {
      renamed_.emplace_back(trim(part.substr(0, equals)), name);
    } else {
      name_column(listed_.emplace_back(TableColumn{name, {}}), name);
    }
  }
}

void ColumnChoice::rename(std::span<TableColumn> columns) const {
  for (const auto& [heading, name] : renamed_) {
    const auto has = [&](const auto& test) { return std::ranges::any_of(columns, test); };
    const bool has_exact = has([&](const TableColumn& column) { return column.heading == heading; });
    const bool has_alike = has([&](const TableColumn& column) { return part_of(column, heading) == ""; });
    for (TableColumn& column : columns) {
      const std::optional<std::string> part = part_of(column, heading);
      if (has_exact ? column.heading != heading : !part || (has_alike && !part->empty())) continue;
      name_column(column, name + part.value_or(""));
      // Such as a single column that is called a velocity.
      if (name != "-" && !column.quantity) column.unread = TableColumn::Unread::unknown;
    }
  }
}

void ColumnChoice::check_found(std::span<const TableColumn> columns, const InputFile& file) const {
  for (const auto& [heading, name] : renamed_) {
    if (std::ranges::none_of(columns,
                             [&](const TableColumn& column) { return part_of(column, heading).has_value(); }))
      file.fail(fmt::format("{} names the column {}, and there is none", reading_.option("columns"),
                            excerpt(heading)));
  }
}

}  // namespace carom::io
