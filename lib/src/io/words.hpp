#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "io/fields.hpp"
#include "io/input_file.hpp"

namespace carom::io {

/// A text file as words, for formats in which line ends are just more space.
class Words {
 public:
  explicit Words(InputFile& file) : file_(file) {}

  /// Valid until the next call. Nothing at the end of the file.
  std::optional<std::string_view> next() {
    for (rest_ = trim(rest_); rest_.empty(); rest_ = trim(rest_)) {
      const std::optional<std::string_view> line = file_.next_line();
      if (!line) return std::nullopt;
      rest_ = *line;
    }
    std::size_t length = 1;
    while (length < rest_.size() && rest_[length] != ' ' && rest_[length] != '\t') ++length;
    const std::string_view word = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return word;
  }

  /// As next(), and throws Error at the end of the file, saying what was `wanted`.
  std::string_view require(std::string_view wanted) {
    const std::optional<std::string_view> word = next();
    if (!word) fail("the file is cut short: it ends before " + std::string(wanted));
    return *word;
  }

  /// Passes over what is left of the latest line, and returns it.
  std::string_view skip_line() { return trim(std::exchange(rest_, {})); }

  [[noreturn]] void fail(std::string_view problem) const { file_.fail_here(problem); }

 private:
  InputFile& file_;
  std::string_view rest_;
};

}  // namespace carom::io
