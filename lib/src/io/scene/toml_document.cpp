#include "io/scene/toml_document.hpp"

#include <fmt/format.h>

#include "io/stream/input_file.hpp"
#include "io/stream/text.hpp"

namespace carom::io {
namespace {

constexpr std::size_t kMostSceneMebibytes = 16;

/// For the slips that TOML's own words do not explain.
std::string_view advice_on(std::string_view text, std::size_t number) {
  std::string_view line;
  while (number-- > 0) line = take_line(text);
  if (line.find('\\') != std::string_view::npos)
    return "; a backslash begins an escape, so set folders apart with /";
  const auto is_digit = [&](std::size_t at) {
    return at < line.size() && line[at] >= '0' && line[at] <= '9';
  };
  for (std::size_t dot = line.find('.'); dot != std::string_view::npos; dot = line.find('.', dot + 1)) {
    if (is_digit(dot - 1) != is_digit(dot + 1))
      return "; a decimal point needs a digit on both sides, as in 0.5 or 2.0";
  }
  return "";
}

}  // namespace

// This counts the dots that another part follows, which a number's never is.
bool has_too_deep_key(std::string_view line) {
  constexpr std::string_view kBareLetters =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";
  int parts = 2;
  for (std::size_t dot = line.find('.'); dot != std::string_view::npos; dot = line.find('.', dot + 1)) {
    const std::size_t first = std::min(line.find_first_not_of(" \t", dot + 1), line.size());
    const std::size_t last = std::min(line.find_first_not_of(kBareLetters, first), line.size());
    const std::size_t next = std::min(line.find_first_not_of(" \t", last), line.size());
    const bool goes_on =
        next < line.size() && (last > first ? line[next] == '.' : line[next] == '"' || line[next] == '\'');
    if (goes_on && ++parts > kMostKeyParts) return true;
  }
  return false;
}

toml::table read_toml(const std::filesystem::path& path) {
  InputFile file(path);
  const std::string stored = file.take_rest(kMostSceneMebibytes);
  // TOML knows no old Macintosh line ends.
  std::string text;
  std::size_t number = 1;
  for (std::string_view rest = stored; !rest.empty(); ++number) {
    const std::string_view line = take_line(rest);
    if (has_too_deep_key(line))
      file.fail_at(number, fmt::format("a key has more dotted parts than the limit of {}", kMostKeyParts));
    text.append(line).append("\n");
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    const toml::source_position place = error.source().begin;
    file.fail_at(place.line, fmt::format("this is not a TOML scene: {}{}", error.description(),
                                         advice_on(text, place.line)));
  }
}

}  // namespace carom::io
