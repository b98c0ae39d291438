#include "io/table/plain_rows.hpp"

#include <algorithm>
#include <bit>

#include "io/stream/numbers.hpp"
#include "io/stream/text.hpp"
#include "parallel/team.hpp"

namespace carom::io {
namespace {

bool parse_cell(std::string_view field, std::optional<Quantity> quantity, char decimal_mark,
                std::uint64_t& bits) {
  if (!quantity) return true;
  if (is_whole(*quantity)) {
    const std::optional<std::uint64_t> label = parse_label(*quantity, field, decimal_mark);
    bits = label.value_or(0);
    return label.has_value();
  }
  const std::optional<double> number = parse_number(field, decimal_mark);
  bits = std::bit_cast<std::uint64_t>(number.value_or(0));
  return number.has_value();
}

void skip_padding(std::string_view& text, char separator) {
  while (!text.empty() && (text[0] == ' ' || (text[0] == '\t' && separator != '\t'))) text.remove_prefix(1);
}

/// Takes a field off `rest`, up to its separator. Nothing if its quotes are not simple.
std::optional<std::string_view> take_field(std::string_view& rest, char separator) {
  skip_padding(rest, separator);
  if (rest.starts_with('"')) {
    const std::size_t closing = rest.find('"', 1);
    if (closing == std::string_view::npos) return std::nullopt;
    const std::string_view field = rest.substr(1, closing - 1);
    rest.remove_prefix(closing + 1);
    return rest.empty() || rest[0] == separator ? std::optional(field) : std::nullopt;
  }
  std::string_view field = rest.substr(0, rest.find(separator));
  if (separator == kBlanks) field = field.substr(0, field.find('\t'));
  rest.remove_prefix(field.size());
  return field.empty() && separator == kBlanks ? std::nullopt : std::optional(trim(field));
}

/// Whether a row that begins with this could be a comment, or a sum of the rows above.
bool needs_a_look(std::string_view field) {
  return field.empty() || field[0] == '#' || field[0] == '%' || field[0] == '/' ||
         (field.size() > 2 && std::ranges::none_of(field, [](char c) { return c >= '0' && c <= '9'; }));
}

}  // namespace

bool PlainRows::read(std::string_view line, char decimal_mark, std::uint64_t rows_left) {
  const std::size_t place = file_.line() - first_line_;
  const bool is_known = place < is_plain_.size();
  if (is_known ? is_plain_[place] == 0 : !parse(line, decimal_mark, bits_.data())) return false;
  const std::uint64_t* bits = &bits_[is_known ? place * columns_.size() : 0];
  for (const TableColumn& column : columns_) {
    if (const std::optional<Quantity> quantity = column.quantity)
      is_whole(*quantity) ? balls_.add_whole(*quantity, *bits)
                          : balls_.add(*quantity, std::bit_cast<double>(*bits));
    ++bits;
  }
  if (!is_known) look_ahead(decimal_mark, rows_left);
  return true;
}

bool PlainRows::parse(std::string_view line, char decimal_mark, std::uint64_t* bits) const {
  for (std::size_t k = 0; k < columns_.size(); ++k) {
    if (k > 0 && line.empty()) return false;
    if (k > 0) line.remove_prefix(1);
    const std::optional<std::string_view> field = take_field(line, separator_);
    if (!field || (k == 0 && needs_a_look(*field)) ||
        !parse_cell(*field, columns_[k].quantity, decimal_mark, bits[k]))
      return false;
  }
  skip_padding(line, separator_);
  return line.empty();
}

void PlainRows::look_ahead(char decimal_mark, std::uint64_t rows_left) {
  constexpr std::size_t kLinesPerTask = 256;
  constexpr std::size_t kMostCells = 1 << 17;
  std::vector<std::string_view> lines;
  std::string_view text = file_.peek(InputFile::kWindow / 2);
  while (lines.size() < std::min<std::uint64_t>(rows_left, kMostCells / columns_.size())) {
    const std::string_view line = take_line(text);
    // The last may be cut.
    if (text.size() < 3) break;
    lines.push_back(line);
  }
  first_line_ = file_.line() + 1;
  is_plain_.resize(lines.size());
  bits_.resize((lines.size() + 1) * columns_.size());
  parallel::Team().for_each_block(
      lines.size(), kLinesPerTask, [&](std::size_t begin, std::size_t end, std::size_t) {
        for (std::size_t k = begin; k < end; ++k)
          is_plain_[k] = parse(lines[k], decimal_mark, &bits_[k * columns_.size()]) ? 1 : 0;
      });
}

}  // namespace carom::io
