#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

// The one place where text becomes numbers.
namespace carom::io {

/// As a decimal mark: neither the point nor the comma may stand in the number.
inline constexpr char kNoMark = 0;

/// The number that all of `text` spells. It may have a plus, a typeset minus, or Fortran's exponent D.
std::optional<double> parse_number(std::string_view text, char decimal_mark = '.');

/// The comma, if `text` has one, and otherwise the point.
inline char decimal_mark_in(std::string_view text) {
  return text.find(',') == std::string_view::npos ? '.' : ',';
}

/// A whole number that is not negative, also in the form 17.0 or 1.7e+01.
std::optional<std::uint64_t> parse_whole(std::string_view text, char decimal_mark = '.');
/// Nothing for a number that is negative, has a fraction, or is so large that it may have been rounded.
std::optional<std::uint64_t> as_whole(double number);

/// The numbers between blanks, if all are finite and at most 1e150 in size.
std::optional<std::vector<double>> parse_coordinates(std::string_view text);

}  // namespace carom::io
