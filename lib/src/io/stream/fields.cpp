#include "io/stream/fields.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "geometry/limits.hpp"

namespace carom::io {
namespace {

bool is_blank(char c) { return c == ' ' || c == '\t'; }

/// The first place from `at` on that does not hold padding. A tab that separates is not padding.
std::size_t skip_padding(std::string_view line, std::size_t at, char separator) {
  while (at < line.size() && is_blank(line[at]) && (separator == kBlanks || line[at] != separator)) ++at;
  return at;
}

std::size_t find_separator(std::string_view line, std::size_t at, char separator) {
  if (separator != kBlanks) return std::min(line.find(separator, at), line.size());
  while (at < line.size() && !is_blank(line[at])) ++at;
  return at;
}

/// Inside quotes, a doubled quote stands for itself.
std::size_t find_closing_quote(std::string_view line, std::size_t opening) {
  std::size_t at = line.find('"', opening + 1);
  while (at != std::string_view::npos && line.substr(at).starts_with("\"\"")) at = line.find('"', at + 2);
  return at;
}

template <class Number>
std::optional<Number> parse_all(std::string_view text) {
  Number value{};
  const char* const first = text.data();
  const char* const last = first + text.size();
  const auto [end, error] = std::from_chars(first, last, value);
  return error == std::errc{} && end == last ? std::optional(value) : std::nullopt;
}

/// from_chars knows neither a plus sign nor the minus sign of typeset text.
std::optional<double> parse_with_other_sign(std::string_view text) {
  constexpr std::string_view kTypesetMinus = "\xE2\x88\x92";
  if (text.starts_with('+') && !text.starts_with("+-")) return parse_all<double>(text.substr(1));
  if (!text.starts_with(kTypesetMinus)) return std::nullopt;
  return parse_all<double>("-" + std::string(text.substr(kTypesetMinus.size())));
}

}  // namespace

std::string lowered(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), ascii_lower);
  return lower;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

bool split(std::string_view line, char separator, Fields& fields) {
  fields.clear();
  for (std::size_t begin = 0; begin <= line.size();) {
    begin = skip_padding(line, begin, separator);
    if (separator == kBlanks && begin == line.size()) break;
    const bool quoted = begin < line.size() && line[begin] == '"';
    const std::size_t closing = quoted ? find_closing_quote(line, begin) : begin;
    if (closing == std::string_view::npos) return false;
    const std::size_t end = find_separator(line, closing, separator);
    const std::string_view field = trim(line.substr(begin, end - begin));
    fields.push_back(quoted && field.ends_with('"') ? trim(field.substr(1, field.size() - 2)) : field);
    begin = end + 1;
  }
  return true;
}

Fields split(std::string_view line, char separator) {
  Fields fields;
  split(line, separator, fields);
  return fields;
}

std::optional<double> parse_number(std::string_view text) {
  if (const auto value = parse_all<double>(text)) return value;
  return parse_with_other_sign(text);
}

std::optional<double> parse_comma_number(std::string_view text) {
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos) return std::nullopt;
  std::string with_point(text);
  with_point[comma] = '.';
  return parse_number(with_point);
}

std::optional<std::uint64_t> parse_whole(std::string_view text) {
  if (const auto digits = parse_all<std::uint64_t>(text)) return digits;
  // From 2^53 on, a double may have rounded the number.
  const std::optional<double> value = parse_number(text);
  if (!value || *value < 0 || *value >= 0x1p53 || *value != std::floor(*value)) return std::nullopt;
  return static_cast<std::uint64_t>(*value);
}

std::optional<std::vector<double>> parse_coordinates(std::string_view text) {
  std::vector<double> numbers;
  for (const std::string_view field : split(text, kBlanks)) {
    const std::optional<double> number = parse_number(field);
    if (!number || !is_coordinate(*number)) return std::nullopt;
    numbers.push_back(*number);
  }
  return numbers;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  std::string shown(text.substr(0, kLongest));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' '; }, ' ');
  return '"' + shown + (text.size() > kLongest ? "...\"" : "\"");
}

}  // namespace carom::io
