#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "io/stream/draft.hpp"

namespace carom::io {

/// A file that appears whole or not at all, as a Draft does. A device or a pipe cannot be replaced like that,
/// and is written directly. Every failure throws Error.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);

  /// A file that is read while it grows: it keeps its first bytes, and is written directly.
  struct Growing {
    std::uint64_t kept_bytes;
  };
  OutputFile(const std::filesystem::path& path, Growing growing);

  /// Throws if a constructor would, and leaves what is at `path` alone.
  static void check(const std::filesystem::path& path);
  /// Throws if another is writing it as a growing file.
  static void check_unused(const std::filesystem::path& path);

  void write(std::string_view bytes);
  /// Lets other programs see all that has been written.
  void flush();
  /// Puts all that has been written on the disk. A growing file may then go on.
  void commit();

 private:
  std::FILE* file() const { return draft_ ? draft_->file() : direct_.get(); }

  std::filesystem::path path_;
  std::optional<Draft> draft_;
  CFile direct_;
  std::string pending_;
};

}  // namespace carom::io
