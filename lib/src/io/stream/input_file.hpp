#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/stream/c_file.hpp"

struct gzFile_s;

namespace carom::io {

/// A plain or gzipped file, read once through a small buffer. Each view that it returns is valid until the
/// next call that reads.
class InputFile {
 public:
  /// The most that can be looked at at once, and so the longest line.
  static constexpr std::size_t kWindow = std::size_t{1} << 20;
  static constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

  /// For a file whose own first bytes could be those of gzip, or whose offsets must be those on the disk.
  enum class Gzip : unsigned char { possible, never };

  explicit InputFile(const std::filesystem::path& path, Gzip gzip = Gzip::possible);

  /// The next `count` bytes, or all that are left if those are fewer.
  std::string_view peek(std::size_t count);
  /// As peek(), and moves past them.
  std::string_view take(std::size_t count);
  /// Moves on by `count` bytes, perhaps past the end. In a plain file that takes no time.
  void skip(std::uint64_t count);
  /// The next line without its ending, or nothing at the end of the file.
  std::optional<std::string_view> next_line();
  /// All that is left of a text. Throws Error if that is more than `limit` MiB, or is no text.
  std::string take_rest(std::size_t limit);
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
  /// False if the file stopped before the latest line's ending.
  bool line_has_end() const { return line_has_end_; }
  /// The size on disk, or 0 for a pipe: a safe bound on what to allocate for a count that the file claims.
  std::size_t stored_bytes() const { return stored_bytes_; }

  /// Throws Error as "<file>: <problem>".
  [[noreturn]] void fail(std::string_view problem) const;
  /// Throws Error as "<file>:<line>: <problem>". A binary file stays at line 0, which is not named.
  [[noreturn]] void fail_at(std::size_t line, std::string_view problem) const;
  [[noreturn]] void fail_here(std::string_view problem) const { fail_at(line_, problem); }

 private:
  std::string_view buffered() const { return {buffer_.get() + begin_, end_ - begin_}; }
  void refill();
  std::size_t read_more();

  std::string name_;
  /// One of the two is open.
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  CFile raw_;
  /// Not cleared, since most files are far shorter.
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(kWindow);
  std::size_t begin_ = 0;
  std::uint64_t dropped_ = 0;
  std::size_t end_ = 0;
  std::size_t line_ = 0;
  std::size_t stored_bytes_ = 0;
  bool line_has_end_ = true;
  bool has_ended_ = false;
};

/// Whether the first bytes of a file could be those of UTF-8 text.
inline bool is_text(std::string_view start) { return start.find('\0') == std::string_view::npos; }

}  // namespace carom::io
