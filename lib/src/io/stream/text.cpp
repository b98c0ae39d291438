#include "io/stream/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <locale>

namespace carom::io {
namespace {

bool is_blank(char c) { return c == ' ' || c == '\t'; }

/// Inside quotes, a doubled quote stands for itself.
std::size_t find_closing_quote(std::string_view line, std::size_t opening) {
  std::size_t at = line.find('"', opening + 1);
  while (at != std::string_view::npos && line.substr(at).starts_with("\"\"")) at = line.find('"', at + 2);
  return at;
}

/// Two searches for one letter each are much faster than one for either. They go block by block, since a file
/// may have none of one.
std::size_t line_length(std::string_view text) {
  constexpr std::size_t kBlock = 512;
  for (std::size_t at = 0; at < text.size(); at += kBlock) {
    std::string_view block = text.substr(at, kBlock);
    block = block.substr(0, block.find('\n'));
    block = block.substr(0, block.find('\r'));
    if (block.size() < kBlock) return at + block.size();
  }
  return text.size();
}

}  // namespace

std::string lowered(std::string_view text) {
  static const auto& letters = std::use_facet<std::ctype<char>>(std::locale::classic());
  std::string lower(text);
  letters.tolower(lower.data(), lower.data() + lower.size());
  return lower;
}

bool equals_lower(std::string_view text, std::string_view lower) {
  return text.size() == lower.size() && lowered(text) == lower;
}

std::string_view trim(std::string_view text) {
  const char* const first = std::ranges::find_if_not(text, is_blank);
  return {first, std::find_if_not(text.rbegin(), std::reverse_iterator(first), is_blank).base()};
}

bool split(std::string_view line, char separator, Fields& fields) {
  fields.clear();
  for (std::size_t begin = 0; begin <= line.size();) {
    while (begin < line.size() && is_blank(line[begin]) && (line[begin] != '\t' || separator != '\t'))
      ++begin;
    if (separator == kBlanks && begin == line.size()) break;
    const bool quoted = begin < line.size() && line[begin] == '"';
    const std::size_t closing = quoted ? find_closing_quote(line, begin) : begin;
    if (closing == std::string_view::npos) return false;
    const auto ends_field = [=](char c) { return c == separator || (separator == kBlanks && c == '\t'); };
    const std::size_t end = std::find_if(line.begin() + closing, line.end(), ends_field) - line.begin();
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

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, line_length(text));
  text.remove_prefix(line.size());
  // Python's csv module doubles the carriage return on Windows.
  std::size_t returns = 0;
  while (returns < std::min<std::size_t>(text.size(), 2) && text[returns] == '\r') ++returns;
  text.remove_prefix(returns < text.size() && text[returns] == '\n' ? returns + 1
                                                                    : std::min<std::size_t>(returns, 1));
  return line;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  return fmt::format("{:?}",
                     fmt::format("{}{}", text.substr(0, kLongest), text.size() > kLongest ? "..." : ""));
}

}  // namespace carom::io
