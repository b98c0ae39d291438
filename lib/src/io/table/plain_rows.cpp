#include "io/table/plain_rows.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

#include "io/stream/fields.hpp"
#include "parallel/team.hpp"

namespace carom::io {
namespace {

/// Where the number ends, or `at` if there is none.
const char* parse_cell(const char* at, const char* end, std::optional<Quantity> quantity,
                       std::uint64_t& bits) {
  // X is the kind of atom that XYZ files give to balls.
  const auto ends_cell = [](char c) {
    return (c < '0' || c > '9') && c != '.' && c != '-' && c != '+' && c != 'e' && c != 'X';
  };
  if (!quantity) return std::find_if(at, end, ends_cell);
  double number = 0;
  const auto [after, error] =
      is_whole(*quantity) ? std::from_chars(at, end, bits) : std::from_chars(at, end, number);
  if (!is_whole(*quantity)) bits = std::bit_cast<std::uint64_t>(number);
  return error == std::errc{} ? after : at;
}

}  // namespace

PlainRows::PlainRows(InputFile& file, std::span<const TableColumn> columns, char separator,
                     BallCollector& balls)
    : file_(file), balls_(balls), separator_(separator), bits_(columns.size()) {
  for (const TableColumn& column : columns)
    quantities_.push_back(column.quantity && balls.wants(*column.quantity) ? column.quantity : std::nullopt);
}

bool PlainRows::read(std::string_view line, std::uint64_t rows_left) {
  const std::size_t place = file_.line() - first_line_;
  const bool is_known = place < is_plain_.size();
  if (is_known ? is_plain_[place] == 0 : !parse(line, bits_.data())) return false;
  const std::uint64_t* bits = &bits_[is_known ? place * quantities_.size() : 0];
  for (const std::optional<Quantity> quantity : quantities_) {
    if (quantity)
      is_whole(*quantity) ? balls_.add_whole(*quantity, *bits)
                          : balls_.add(*quantity, std::bit_cast<double>(*bits));
    ++bits;
  }
  if (!has_points_ && line.find('.') != std::string_view::npos) {
    const Fields fields = split(line, separator_);
    for (std::size_t k = 0; k < fields.size(); ++k)
      has_points_ |= quantities_[k] && fields[k].find('.') != std::string_view::npos;
  }
  if (!is_known) look_ahead(rows_left);
  return true;
}

bool PlainRows::parse(std::string_view line, std::uint64_t* bits) const {
  const char* at = line.data();
  const char* const end = at + line.size();
  const auto skip_padding = [&] {
    while (at != end && (*at == ' ' || (*at == '\t' && separator_ != '\t'))) ++at;
  };
  for (std::size_t k = 0; k < quantities_.size(); ++k) {
    skip_padding();
    const char* const after = parse_cell(at, end, quantities_[k], bits[k]);
    if (after == at) return false;
    at = after;
    skip_padding();
    if (k + 1 == quantities_.size()) break;
    if (at == end || (separator_ == kBlanks ? at == after : *at != separator_)) return false;
    if (separator_ != kBlanks) ++at;
  }
  return at == end;
}

void PlainRows::look_ahead(std::uint64_t rows_left) {
  constexpr std::size_t kLinesPerTask = 256;
  constexpr std::size_t kMostCells = 1 << 17;
  std::vector<std::string_view> lines;
  std::string_view text = file_.peek(InputFile::kWindow / 2);
  while (lines.size() < std::min<std::uint64_t>(rows_left, kMostCells / quantities_.size())) {
    const std::size_t length = text.find(file_.line_end());
    if (length == std::string_view::npos) break;
    lines.push_back(text.substr(0, length > 0 && text[length - 1] == '\r' ? length - 1 : length));
    text.remove_prefix(length + 1);
  }
  first_line_ = file_.line() + 1;
  is_plain_.resize(lines.size());
  bits_.resize((lines.size() + 1) * quantities_.size());
  parallel::Team().for_each_block(lines.size(), kLinesPerTask,
                                  [&](std::size_t begin, std::size_t end, std::size_t) {
                                    for (std::size_t k = begin; k < end; ++k)
                                      is_plain_[k] = parse(lines[k], &bits_[k * quantities_.size()]) ? 1 : 0;
                                  });
}

}  // namespace carom::io
