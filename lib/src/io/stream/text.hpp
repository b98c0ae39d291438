#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace carom::io {

using Fields = std::vector<std::string_view>;

/// As a separator: any run of spaces and tabs.
inline constexpr char kBlanks = ' ';

/// Only ASCII letters change, whatever the host's locale.
std::string lowered(std::string_view text);
/// Whether `text` is `lower` in any letter case.
bool equals_lower(std::string_view text, std::string_view lower);
std::string_view trim(std::string_view text);

/// Cuts `line` into trimmed fields, without the quotes around them. Returns false if a quote is left open.
bool split(std::string_view line, char separator, Fields& fields);
Fields split(std::string_view line, char separator);

/// Takes the first line, and its ending, off `text`. Unix, Windows and old Macintosh endings may be mixed.
std::string_view take_line(std::string_view& text);

/// A file's text in quotes, shortened and escaped, for messages.
std::string excerpt(std::string_view text);

}  // namespace carom::io
