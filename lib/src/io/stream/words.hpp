#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/stream/input_file.hpp"
#include "io/stream/text.hpp"

namespace carom::io {

/// A file as words, for formats in which line ends are just more space. Lines of words may have any length.
class Words {
 public:
  explicit Words(InputFile& file) : file_(file) {
    if (file.line() > 0) return;
    file.skip_byte_order_mark();
    file.count_line();
  }

  /// Valid until the next call. Nothing at the end of the file.
  std::optional<std::string_view> next() {
    constexpr std::size_t kLongestWord = 1024;
    while (!line_has_more()) {
      if (file_.peek(1).empty()) return std::nullopt;
      skip_line();
    }
    const std::string_view rest = file_.peek(kLongestWord);
    std::size_t length = 1;
    while (length < rest.size() && static_cast<unsigned char>(rest[length]) > ' ') ++length;
    if (length == kLongestWord) fail("a word is longer than the limit of 1023 letters");
    return file_.take(length);
  }

  /// As next(), and throws Error at the end of the file, saying what was `wanted`.
  std::string_view require(std::string_view wanted) {
    const std::optional<std::string_view> word = next();
    if (!word) fail("the file is cut short: it ends before " + std::string(wanted));
    return *word;
  }

  bool line_has_more() {
    while (file_.peek(1) == " " || file_.peek(1) == "\t") file_.take(1);
    return !at_line_end();
  }

  /// Moves to the start of the next line.
  void skip_line() {
    for (std::size_t length = 0; !at_line_end(); file_.take(1)) {
      if (++length > InputFile::kWindow) fail("the line is longer than the limit of 1 MiB");
    }
    const std::string_view ending = file_.peek(3);
    std::string_view rest = ending;
    take_line(rest);
    file_.take(ending.size() - rest.size());
    if (!file_.peek(1).empty()) file_.count_line();
  }

  [[noreturn]] void fail(std::string_view problem) const { file_.fail_here(problem); }

 private:
  bool at_line_end() {
    const std::string_view next = file_.peek(1);
    return next.empty() || next[0] == '\n' || next[0] == '\r';
  }

  InputFile& file_;
};

}  // namespace carom::io
