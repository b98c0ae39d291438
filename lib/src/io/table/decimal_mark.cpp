#include "io/table/decimal_mark.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "carom/error.hpp"
#include "io/stream/text.hpp"

namespace carom::io {
namespace {

char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

/// Whether `mark` could set apart the thousands of what comes before the other mark, as in 12,345,678.9.
bool groups_thousands(std::string_view number, char mark) {
  number = number.substr(0, number.find(other_mark(mark)));
  number.remove_prefix(std::min(number.find_first_of("0123456789.,"), number.size()));
  const Fields groups = split(number, mark);
  const auto has_digits = [](std::string_view group, std::size_t least) {
    return group.size() >= least && group.size() <= 3 &&
           group.find_first_not_of("0123456789") == std::string_view::npos;
  };
  return groups.size() > 1 && has_digits(groups[0], 1) && groups[0][0] != '0' &&
         std::all_of(groups.begin() + 1, groups.end(),
                     [&](std::string_view group) { return has_digits(group, 3); });
}

/// Spaces and apostrophes can only group thousands. Spreadsheets write spaces that do not break.
std::string without_spaced_thousands(std::string_view field) {
  constexpr char kStandIn = '_';
  std::string number(field);
  for (const std::string_view space : {" ", "\xE2\x80\xAF", "\xC2\xA0", "\xA0", "'", "\xE2\x80\x99"}) {
    for (std::size_t at = number.find(space); at != std::string::npos; at = number.find(space, at))
      number.replace(at, space.size(), 1, kStandIn);
  }
  const std::size_t fraction = std::min(number.find_first_of(".,"), number.size());
  if (number.find(kStandIn, fraction) != std::string::npos ||
      !groups_thousands(number.substr(0, fraction), kStandIn))
    return std::string(field);
  std::erase(number, kStandIn);
  return number;
}

}  // namespace

bool looks_like_number(std::string_view field) {
  std::string number = without_spaced_thousands(field);
  const std::size_t first_mark = number.find_first_of(".,");
  if (first_mark != std::string::npos && groups_thousands(number, number[first_mark]))
    std::erase(number, char{number[first_mark]});
  return parse_number(number, decimal_mark_in(number)).has_value();
}

DecimalMark::DecimalMark(const InputFile& file, const Reading& reading, char separator)
    : file_(file),
      reading_(reading),
      separator_(separator),
      is_settled_(!reading.decimal.empty()),
      has_thousands_(is_settled_) {
  if (!is_settled_) return;
  mark_ = equals_lower(reading.decimal, "comma") ? ',' : '.';
  if (mark_ == '.' && !equals_lower(reading.decimal, "point"))
    throw Error(fmt::format("{}: {} is neither point nor comma", reading.option("decimal"),
                            excerpt(reading.decimal)));
}

std::string DecimalMark::plain(std::string_view field) {
  std::string number = without_spaced_thousands(field);
  if (number.find_first_of(".,") == std::string::npos) return number;
  if (!has_thousands_) learn_from(number);
  if (has_thousands_ && groups_thousands(number, other_mark(mark_))) {
    const std::size_t fraction = std::min(number.find(mark_), number.size());
    const auto end = number.begin() + static_cast<std::ptrdiff_t>(fraction);
    number.erase(std::remove(number.begin(), end, other_mark(mark_)), end);
  }
  if (mark_ == ',')
    std::ranges::transform(number, number.begin(),
                           [](char c) { return c == ',' || c == '.' ? other_mark(c) : c; });
  return number;
}

void DecimalMark::learn_from(std::string_view field) {
  char mark = decimal_mark_in(field);
  if (!parse_number(field, mark)) {
    // A number with two marks shows which of them groups thousands.
    const char first = field[field.find_first_of(".,")];
    if (!groups_thousands(field, first)) return;
    mark = other_mark(first);
    has_thousands_ = true;
  }
  if (mark_ == other_mark(mark) && mark_ != kNoMark)
    file_.fail_here(fmt::format("{} has another decimal mark than {} in line {}; if one groups thousands, {}",
                                excerpt(field), excerpt(doubt_), doubt_line_, advice()));
  if (mark_ == kNoMark) std::tie(mark_, doubt_, doubt_line_) = std::tuple(mark, field, file_.line());
  // Points group thousands only where commas are decimal, and spreadsheets then separate by semicolons or
  // tabs.
  is_settled_ = is_settled_ || has_thousands_ || !groups_thousands(field, mark) ||
                (mark == '.' && separator_ != ';' && separator_ != '\t');
}

void DecimalMark::check_settled() const {
  if (mark_ == kNoMark || is_settled_) return;
  file_.fail_at(doubt_line_,
                fmt::format("{} is ambiguous: its {} could be a decimal mark or a thousands separator; {}",
                            excerpt(doubt_), mark_ == ',' ? "comma" : "point", advice()));
}

std::string DecimalMark::advice() const {
  return fmt::format("name the decimal mark with {} or {}", reading_.option("decimal", "point"),
                     reading_.option("decimal", "comma"));
}

}  // namespace carom::io
