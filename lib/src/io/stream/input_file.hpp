#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct gzFile_s;

namespace carom::io {

/// A plain or gzipped file, read once through a small buffer. Each view that it returns is valid until the
/// next call that reads.
class InputFile {
 public:
  /// The most that can be looked at at once, and so the longest line.
  static constexpr std::size_t kWindow = std::size_t{1} << 20;
  static constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

  explicit InputFile(const std::filesystem::path& path);

  /// The next `count` bytes, or all that are left if those are fewer.
  std::string_view peek(std::size_t count);
  /// As peek(), and moves past them.
  std::string_view take(std::size_t count);
  /// Moves on by `count` bytes, perhaps past the end. In a plain file that takes no time.
  void skip(std::uint64_t count);
  /// The next line without its ending, or nothing at the end of the file.
  std::optional<std::string_view> next_line();
  /// Returns whether the file ends after them.
  bool skip_blank_lines();
  void skip_byte_order_mark();
  /// For a reader that finds line ends itself.
  void count_line() { ++line_; }

  const std::string& name() const { return name_; }
  /// How many bytes have been moved past.
  std::uint64_t offset() const { return dropped_ + begin_; }

  /// The number of the latest line, from 1.
  std::size_t line() const { return line_; }
  char line_end() const { return line_end_; }
  /// False if the file stopped before the latest line's ending.
  bool line_has_end() const { return line_has_end_; }
  /// Throws Error unless line_has_end().
  void require_line_end() const;
  /// The size on disk, or 0 for a pipe: a safe bound on what to allocate for a count that the file claims.
  std::size_t stored_bytes() const { return stored_bytes_; }

  /// Throws Error as "<file>: <problem>".
  [[noreturn]] void fail(std::string_view problem) const;
  /// Throws Error as "<file>:<line>: <problem>".
  [[noreturn]] void fail_at(std::size_t line, std::string_view problem) const;
  [[noreturn]] void fail_here(std::string_view problem) const { fail_at(line_, problem); }

 private:
  std::string_view buffered() const { return {buffer_.data() + begin_, end_ - begin_}; }
  void refill();
  void start_text();

  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::vector<char> buffer_ = std::vector<char>(kWindow);
  std::size_t begin_ = 0;
  std::uint64_t dropped_ = 0;
  std::size_t end_ = 0;
  std::size_t line_ = 0;
  std::size_t stored_bytes_ = 0;
  char line_end_ = '\n';
  bool line_has_end_ = true;
  bool has_ended_ = false;
};

}  // namespace carom::io
