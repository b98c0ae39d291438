#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace carom::io {

using Fields = std::vector<std::string_view>;

/// As a separator: any run of spaces and tabs.
inline constexpr char kBlanks = ' ';

inline char ascii_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

/// Whether `text` is `lower` in any letter case.
inline bool equals_lower(std::string_view text, std::string_view lower) {
  return std::ranges::equal(text, lower, {}, ascii_lower);
}

std::string lowered(std::string_view text);
std::string_view trim(std::string_view text);

/// Cuts `line` into trimmed fields, without the quotes around them. Returns false if a quote is left open.
bool split(std::string_view line, char separator, Fields& fields);
Fields split(std::string_view line, char separator);

/// The number that all of `text` spells, with a decimal point.
std::optional<double> parse_number(std::string_view text);
/// The number that all of `text` spells, with a decimal comma.
std::optional<double> parse_comma_number(std::string_view text);
/// A whole number that is not negative, also in the form 17.0 or 1.7e+01.
std::optional<std::uint64_t> parse_whole(std::string_view text);

/// The numbers between blanks, if all are finite and at most 1e150 in size.
std::optional<std::vector<double>> parse_coordinates(std::string_view text);

/// A file's text in quotes, shortened and without control characters, for messages.
std::string excerpt(std::string_view text);

}  // namespace carom::io
