#include "io/table/table_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/stream/numbers.hpp"
#include "io/stream/text.hpp"
#include "io/table/decimal_mark.hpp"
#include "io/table/table_header.hpp"

namespace carom::io {
namespace {

/// A file with more lines of prose than this before its header is some other kind of file.
constexpr std::size_t kMostTitleLines = 100;

/// The lines above the first row.
struct Preamble {
  std::optional<TableHeader> header;   ///< The last line that names x and y.
  std::optional<TableHeader> comment;  ///< The last comment.
  std::optional<TableHeader> title;    ///< The other line that looks most like a header.
  std::optional<std::string_view> first_row;
};

/// The separator that cuts the most numbers out of a row.
char separator_of_row(std::string_view row) {
  return std::ranges::max({';', '|', ',', kBlanks}, {}, [&](char separator) {
    return std::ranges::count_if(split(row, separator), looks_like_number);
  });
}

bool is_row_of_numbers(std::string_view line, const Reading& reading) {
  const Fields fields = split(line, separator_of_row(line));
  const auto numbers = std::ranges::count_if(fields, looks_like_number);
  // Where the columns are listed, a line that could fill them is a row, even a faulty one.
  if (numbers > 0 && fields.size() == ColumnChoice(reading).listed().size()) return true;
  return numbers >= 2 && 2 * numbers > std::ssize(fields);
}

/// pandas calls columns without names 0, 1, 2 and so on, after an empty heading for its index.
bool is_numbered_header(std::string_view line, bool with_index) {
  const char separator = separator_of_row(line);
  const Fields fields = split(line, separator);
  const std::size_t first = with_index ? 1 : 0;
  if (separator == kBlanks || fields.size() < first + 3 || (with_index && !fields[0].empty())) return false;
  for (std::size_t k = first; k < fields.size(); ++k) {
    if (fields[k] != std::to_string(k - first)) return false;
  }
  return true;
}

/// Such as #N/A or #WERT! in any language, or the #### of a narrow column, before a row's other numbers.
bool begins_with_spreadsheet_error(std::string_view line) {
  const std::size_t end = line.find_first_of(",;|\t ");
  if (line[0] != '#' || end < 3 || end == std::string_view::npos) return false;
  const std::string_view cell = line.substr(0, end);
  const bool is_marked = cell.ends_with('!') || cell.ends_with('?') || cell == "#N/A";
  const auto is_small_letter = [](char c) { return c >= 'a' && c <= 'z'; };
  return std::ranges::none_of(cell, is_small_letter) && !looks_like_number(cell.substr(1)) &&
         (is_marked || line[end] != ' ') && trim(line.substr(end + 1)).find_first_of("0123456789+-.#\"") == 0;
}

Preamble read_preamble(InputFile& file, const Reading& reading) {
  Preamble above;
  std::size_t title_lines = 0;
  while (const auto line = file.next_line()) {
    if (is_empty_row(*line)) continue;
    const auto comment = comment_in(*line);
    const TableHeader header(comment.value_or(*line), comment.has_value(), file, reading);
    const bool below_header = above.header && !above.header->is_comment();
    if (header.names_places() && !(comment && below_header)) {
      above.header = header;
    } else if (comment && !below_header) {
      above.comment = header;
    } else if (!below_header && is_numbered_header(*line, true)) {
      above.title = header;
    } else if (below_header || is_row_of_numbers(*line, reading)) {
      if (!above.header && !above.title && is_numbered_header(*line, false))
        file.fail_here(
            fmt::format("{} could be a ball, or the numbers that pandas gives columns without names; if it "
                        "is those, delete it, "
                        "and otherwise write 0.0",
                        excerpt(*line)));
      above.first_row = line;
      break;
    } else {
      if (!above.title || header.known_columns() >= above.title->known_columns()) above.title = header;
      if (++title_lines > kMostTitleLines) break;
    }
  }
  return above;
}

TableLayout layout_without_header(const Preamble& above, const InputFile& file, const Reading& reading) {
  // Text above the numbers may name the columns in words unknown here, so their order cannot be assumed.
  if (above.title) above.title->refuse_as_unknown();
  if (!above.first_row) file.fail("the file has neither a header nor a row of numbers");
  TableLayout layout{
      .separator = separator_of_row(*above.first_row), .columns = {}, .first_row = above.first_row};
  Fields fields = split(*above.first_row, layout.separator);
  while (fields.back().empty()) fields.pop_back();
  layout.has_usual_order = true;
  if (above.comment && above.comment->size() == fields.size() && above.comment->could_name_columns())
    above.comment->refuse_as_unknown();
  layout.columns = unnamed_columns(fields.size(), file, reading);
  return layout;
}

TableLayout layout_as_given(const Preamble& above, const InputFile& file, const Reading& reading) {
  if (!above.first_row && !above.header) file.fail("the file has no row of numbers");
  const TableHeader header({}, file, reading);
  return {.separator = above.header && !above.header->is_comment()
                           ? above.header->separator()
                           : separator_of_row(above.first_row.value_or("")),
          .columns = header.columns_to_read(),
          .first_row = above.first_row,
          .holds_boxes = header.names_boxes()};
}

}  // namespace

TableLayout read_table_layout(InputFile& file, const Reading& reading) {
  const Preamble above = read_preamble(file, reading);
  if (!ColumnChoice(reading).listed().empty()) return layout_as_given(above, file, reading);
  if (!above.header) return layout_without_header(above, file, reading);
  const TableHeader& header = *above.header;
  if (above.title && header.is_comment() && above.title->line() > header.line())
    above.title->refuse_as_unknown();
  // numpy.savetxt writes its header as a comment, whatever separator the rows have.
  const bool by_row = header.is_comment() && above.first_row;
  return {.separator = by_row ? separator_of_row(*above.first_row) : header.separator(),
          .columns = header.columns_to_read(),
          .first_row = above.first_row,
          .holds_boxes = header.names_boxes()};
}

bool is_empty_row(std::string_view line) {
  return line.find_first_not_of(" \t,;|\"") == std::string_view::npos;
}

std::optional<std::string_view> comment_in(std::string_view line) {
  line = trim(line);
  if (!line.starts_with('#') && !line.starts_with('%') && !line.starts_with("//")) return std::nullopt;
  if (begins_with_spreadsheet_error(line)) return std::nullopt;
  return line.substr(std::min(line.find_first_not_of("#%/"), line.size()));
}

}  // namespace carom::io
