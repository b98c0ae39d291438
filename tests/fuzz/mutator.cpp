// libFuzzer changes bytes, which nearly always breaks the syntax of JSON, TOML or a table. Half of the time,
// these change whole numbers and items, so that the input reaches the code behind the syntax.
#include <algorithm>
#include <array>
#include <random>
#include <span>
#include <string>

#include "harness.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t most);

namespace {

using carom::fuzz::text_of;
using Random = std::minstd_rand;

constexpr std::array kHardNumbers{"0",          "1",          "2",      "3",
                                  "7",          "-1",         "0.5",    "0.999",
                                  "1e-5",       "1e5",        "1e-40",  "1e40",
                                  "1e-160",     "1e160",      "5e-324", "1.7e308",
                                  "-1e308",     "-0.0",       "65536",  "2147483648",
                                  "4294967295", "4294967296", "nan",    "inf",
                                  "null",       "true",       "false",  "9223372036854775807",
                                  "[]",         "{}",         "\"\"",   "18446744073709551615"};

/// The first number, or flag or null, from `place` on.
std::string_view number_after(std::string_view text, std::size_t place) {
  constexpr std::string_view kOfNumbers = "0123456789.e+-";
  const std::size_t digit = text.find_first_of(kOfNumbers.substr(0, 10), place);
  for (const std::string_view word : {"null", "true", "false"}) {
    const std::size_t start = text.substr(0, digit).find(word, place);
    if (start != std::string_view::npos) return text.substr(start, word.size());
  }
  if (digit == std::string_view::npos) return text.substr(text.size());
  text.remove_prefix(text.find_last_not_of(kOfNumbers, digit) + 1);
  return text.substr(0, text.find_first_not_of(kOfNumbers));
}

/// A line or an element of a list, with all that it nests, and without the separator after it.
std::string_view item_at(std::string_view text, std::size_t start) {
  text.remove_prefix(start);
  std::size_t length = 0;
  for (int depth = 0; length < text.size(); ++length) {
    const char letter = text[length];
    depth += (letter == '[' || letter == '{' ? 1 : 0) - (letter == ']' || letter == '}' ? 1 : 0);
    if (depth < 0 || (depth == 0 && (letter == ',' || letter == '\n'))) break;
  }
  return text.substr(0, length);
}

std::string_view any_item(std::string_view text, Random& random) {
  return item_at(text, text.find_last_of("\n,[{", random() % (text.size() + 1)) + 1);
}

/// Puts `with` in the place of `part`, which lies in `text`. Returns the new size, or 0 if it does not fit.
std::size_t write_edited(std::string_view text, std::string_view part, std::string_view with,
                         std::span<std::uint8_t> to) {
  const std::string edited = std::string(text).replace(part.data() - text.data(), part.size(), with);
  if (edited.size() > to.size()) return 0;
  std::ranges::copy(edited, to.begin());
  return edited.size();
}

/// With the separator after it, or else the one before it.
std::string_view with_separator(std::string_view text, std::string_view item) {
  const std::size_t start = item.data() - text.data();
  const std::string_view after = text.substr(start + item.size());
  const bool is_last = !after.starts_with(',') && !after.starts_with('\n');
  if (is_last && !text.substr(0, start).ends_with(',')) return item;
  return text.substr(start - (is_last ? 1 : 0), item.size() + 1);
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size, std::size_t most,
                                               unsigned seed) {
  Random random(seed);
  const std::string_view text = text_of(bytes, size);
  const auto any_number = [&] { return number_after(text, random() % (size + 1)); };
  const std::string_view item = with_separator(text, any_item(text, random));
  switch (random() % 10) {
    case 0:
    case 1:
      return write_edited(text, any_number(), kHardNumbers[random() % kHardNumbers.size()], {bytes, most});
    case 2:
      return write_edited(text, any_number(), any_number(), {bytes, most});
    case 3:
      return write_edited(text, item, "", {bytes, most});
    case 4:
      return write_edited(text, item.substr(0, 0), item, {bytes, most});
    default:
      return LLVMFuzzerMutate(bytes, size, most);
  }
}

/// An item of the other input replaces one that begins with the same word. Or some of its lines are put in.
extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* bytes, std::size_t size,
                                                 const std::uint8_t* other_bytes, std::size_t other_size,
                                                 std::uint8_t* out, std::size_t most, unsigned seed) {
  Random random(seed);
  const std::string_view text = text_of(bytes, size);
  const std::string_view other = text_of(other_bytes, other_size);
  const std::string_view item = any_item(other, random);
  const std::string_view key = item.substr(0, item.find_first_of(":= ", 1));
  const std::size_t place = std::min(text.find(key, random() % (size + 1)), text.rfind(key));
  if (place != std::string_view::npos && random() % 4 != 0)
    return write_edited(text, item_at(text, place), item, {out, most});
  const auto from_any_line = [&](std::string_view all) {
    return all.substr(all.rfind('\n', random() % (all.size() + 1)) + 1);
  };
  const std::string_view lines = from_any_line(other);
  return write_edited(text, from_any_line(text).substr(0, 0),
                      lines.substr(0, lines.find('\n', random() % 2 * (random() % 200)) + 1), {out, most});
}
