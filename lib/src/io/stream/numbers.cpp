#include "io/stream/numbers.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "geometry/limits.hpp"
#include "io/stream/text.hpp"

namespace carom::io {
namespace {

/// Enough for 1e150 written out, with all the decimals that a program would give it.
constexpr std::size_t kLongestNumber = 1024;
constexpr std::string_view kTypesetMinus = "\xE2\x88\x92";

template <class Number>
std::optional<Number> from_all_chars(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

bool is_fortran_exponent(char c) { return c == 'D' || c == 'd'; }

/// Whether from_chars can take a number as it is. An exponent has at most five letters.
bool is_plain_number(std::string_view text, char decimal_mark) {
  const std::string_view tail = text.substr(text.size() - std::min<std::size_t>(text.size(), 5));
  return decimal_mark == '.' && !text.empty() && text[0] != '+' && text[0] != kTypesetMinus[0] &&
         std::ranges::none_of(tail, is_fortran_exponent);
}

/// The same number in `room`, as from_chars takes it.
std::string_view respelled(std::string_view text, char decimal_mark, std::array<char, kLongestNumber>& room) {
  char* end = room.data();
  if (text.starts_with(kTypesetMinus)) {
    text.remove_prefix(kTypesetMinus.size());
    *end++ = '-';
  } else if (text.starts_with('+') && !text.starts_with("+-")) {
    text.remove_prefix(1);
  }
  for (const char c : text)
    *end++ = c >= '0' && c <= '9'                ? c
             : c == decimal_mark && c != kNoMark ? '.'
             : c == '.'                          ? '?'
             : is_fortran_exponent(c)            ? 'e'
                                                 : c;
  return {room.data(), end};
}

}  // namespace

std::optional<double> parse_number(std::string_view text, char decimal_mark) {
  if (text.size() > kLongestNumber) return std::nullopt;
  std::array<char, kLongestNumber> room;
  return from_all_chars<double>(is_plain_number(text, decimal_mark) ? text
                                                                    : respelled(text, decimal_mark, room));
}

std::optional<std::uint64_t> parse_whole(std::string_view text, char decimal_mark) {
  if (std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; }))
    return from_all_chars<std::uint64_t>(text);
  return as_whole(parse_number(text, decimal_mark).value_or(-1));
}

std::optional<std::uint64_t> as_whole(double number) {
  if (number < 0 || number >= 0x1p53 || number != std::floor(number)) return std::nullopt;
  return static_cast<std::uint64_t>(number);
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

}  // namespace carom::io
