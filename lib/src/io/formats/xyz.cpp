// XYZ frames: a count, a comment, and a row for each ball. In extended XYZ the comment holds key=value pairs.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "io/formats/cell.hpp"
#include "io/formats/formats.hpp"
#include "io/stream/numbers.hpp"
#include "io/stream/text.hpp"
#include "io/table/table_layout.hpp"
#include "io/table/table_reader.hpp"

namespace carom::io {
namespace {

/// With keys in lower case, and values without their quotes or brackets.
using Keys = std::map<std::string, std::string, std::less<>>;

int nesting_of(char c) { return c == '[' || c == '{' ? 1 : c == ']' || c == '}' ? -1 : 0; }

/// Takes one key or value off the front of `text`.
std::string take_token(std::string_view& text, std::string_view enders) {
  std::string token;
  char quote = 0;
  int depth = 0;
  for (text = trim(text); !text.empty(); text.remove_prefix(1)) {
    const char c = text.front();
    if (c == '\\' && text.size() > 1) {
      text.remove_prefix(1);
      token += text.front();
    } else if (quote != 0 ? c == quote : c == '"' || (c == '\'' && token.empty())) {
      quote = quote != 0 ? '\0' : c;
    } else if (quote == 0 && depth == 0 && enders.find(c) != std::string_view::npos) {
      break;
    } else {
      depth += nesting_of(c);
      token += nesting_of(c) != 0 || c == ',' ? ' ' : c;
    }
  }
  return token;
}

Keys keys_in(std::string_view comment) {
  Keys keys;
  while (!trim(comment).empty()) {
    const std::string key = lowered(take_token(comment, " \t="));
    comment = trim(comment);
    if (!comment.starts_with('=')) continue;
    comment.remove_prefix(1);
    keys[key] = take_token(comment, " \t");
  }
  return keys;
}

/// "pos:R:3:radius:R:1" names the columns pos.x, pos.y, pos.z and radius.
std::vector<TableColumn> columns_of_properties(std::string_view properties, const InputFile& file) {
  const Fields parts = split(properties, ':');
  std::vector<TableColumn> columns;
  for (std::size_t k = 0; k < parts.size(); k += 3) {
    const auto width = k + 2 < parts.size() ? parse_whole(parts[k + 2]) : std::nullopt;
    if (!width) file.fail_here("Properties must be a row of name:type:count, and is " + excerpt(properties));
    if (*width > kMostColumns - columns.size())
      file.fail_here(fmt::format("Properties has more columns than the limit of {}", kMostColumns));
    const bool is_vector = *width == 3 || (*width == 2 && equals_lower(parts[k], "pos"));
    for (std::size_t part = 0; part < *width; ++part) {
      const std::string heading = *width == 1 ? std::string(parts[k])
                                  : is_vector ? fmt::format("{}.{}", parts[k], "xyz"[part])
                                              : fmt::format("{}.{}", parts[k], part);
      TableColumn& column = columns.emplace_back(TableColumn{heading, quantity_named(heading)});
      // To ASE, Z is the atomic number.
      const bool is_no_length =
          !equals_lower(parts[k + 1], "r") && column.quantity.value_or(Quantity::x) <= Quantity::z;
      if (is_no_length && (!equals_lower(parts[k + 1], "i") || heading == "Z"))
        column.pass_over(TableColumn::Unread::foreign);
    }
  }
  return columns;
}

/// A plain file has a kind of atom and then x, y and z. What else it has, only its comment could say.
std::vector<TableColumn> plain_columns(std::string_view comment, InputFile& file, const Reading& reading) {
  std::string_view rest = file.peek(InputFile::kWindow / 2);
  Fields row;
  while (row.empty() && !rest.empty()) split(take_line(rest), kBlanks, row);
  const Fields words = split(comment_in(comment).value_or(comment), kBlanks);
  const auto is_named = [&](Quantity quantity) {
    return std::ranges::count(words, quantity, quantity_named) == 1;
  };
  if (words.size() == row.size() && is_named(Quantity::x) && is_named(Quantity::y))
    return columns_named(words);
  const bool has_kind = !row.empty() && !parse_number(row[0], decimal_mark_in(row[0]));
  if (reading.radius && row.size() == 3 && !has_kind) return columns_named(Fields{"x", "y", "z"});
  if (reading.radius && (has_kind ? row.size() >= 4 : row.size() == 4 && parse_whole(row[0], kNoMark))) {
    std::vector<TableColumn> columns = columns_named(Fields{"species", "x", "y", "z"});
    while (columns.size() < row.size()) columns.push_back({fmt::format("column {}", columns.size() + 1), {}});
    return columns;
  }
  file.fail_here(
      fmt::format("this XYZ file does not say which of its {} columns is the radius; give one for all "
                  "with {}, or name them, as in {}",
                  row.size(), reading.option("radius"), reading.option("columns", "-,x,y,z,radius")));
}

std::vector<double> numbers_of(const Keys& keys, std::string_view key, std::size_t count,
                               const InputFile& file) {
  const auto found = keys.find(key);
  if (found == keys.end()) return std::vector<double>(count);
  const auto numbers = parse_coordinates(found->second);
  if (!numbers || numbers->size() != count)
    file.fail_here(fmt::format("{} must be {} finite numbers", key, count));
  return *numbers;
}

std::optional<StatedCell> cell_in(const Keys& keys, const InputFile& file) {
  if (!keys.contains("lattice")) return std::nullopt;
  const std::vector<double> edges = numbers_of(keys, "lattice", 9, file);
  const std::vector<double> origin = numbers_of(keys, "origin", 3, file);
  const std::string pbc = keys.contains("pbc") ? lowered(keys.at("pbc")) : "t t t";
  const Fields flags = split(pbc, kBlanks);
  const auto is_flag = [](std::string_view flag) { return flag.find_first_of("tf10") == 0; };
  if ((flags.size() != 3 && flags.size() != 1) || !std::ranges::all_of(flags, is_flag))
    file.fail_here("pbc must be three of T and F");
  StatedCell cell;
  for (std::size_t k = 0; k < 3; ++k) {
    cell.edges[k] = {edges[3 * k], edges[3 * k + 1], edges[3 * k + 2]};
    cell.origin[k] = origin[k];
    cell.periodic[k] = flags[k % flags.size()].find_first_of("t1") == 0;
  }
  return cell;
}

}  // namespace

bool is_xyz(std::string_view start) {
  std::array<std::string_view, 3> lines;
  start.remove_prefix(std::min(start.find_first_not_of(" \t\r\n"), start.size()));
  for (std::string_view& line : lines) line = take_line(start);
  // Also a count that is wrong, for the reader to say so.
  const auto count = parse_number(trim(lines[0]));
  const bool is_row =
      split(lines[2], kBlanks).size() >= 3 && lines[2].find_first_of(",;|") == std::string_view::npos;
  return count && (*count == 0 || is_row || keys_in(lines[1]).contains("properties"));
}

Shapes read_xyz(InputFile& file, const Reading& reading) {
  file.skip_blank_lines();
  const std::string_view first = trim(file.next_line().value_or(""));
  const auto count = parse_whole(first);
  if (!count)
    file.fail_here(
        fmt::format("an XYZ frame begins with its number of balls, and not with {}", excerpt(first)));
  const std::optional<std::string> comment(file.next_line());
  if (!comment) file.fail_here("the file is cut short: it ends before the frame's comment line");
  const Keys keys = keys_in(*comment);
  const std::optional<StatedCell> cell = cell_in(keys, file);

  BallFile frame;
  if (*count > 0) {
    std::vector<TableColumn> columns = ColumnChoice(reading).listed();
    if (columns.empty())
      columns = keys.contains("properties") ? columns_of_properties(keys.at("properties"), file)
                                            : plain_columns(*comment, file, reading);
    frame = read_counted_rows(file, reading, TableHeader(std::move(columns), file, reading), *count);
  }
  if (keys.contains("step")) frame.step = parse_whole(keys.at("step"));
  if (keys.contains("time")) frame.time = parse_number(keys.at("time"));
  if (!file.skip_blank_lines()) {
    std::string_view next = file.peek(64);
    if (!parse_number(trim(take_line(next))))
      file.fail_at(file.line() + 1, fmt::format("there are more rows than the {} that the frame states; if "
                                                "this is a plain table, give {}",
                                                *count, reading.option("format", "table")));
  }
  if (cell) set_cell(*cell, file, frame);
  return frame;
}

}  // namespace carom::io
