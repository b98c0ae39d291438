#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/stream/draft.hpp"

namespace carom::io {

/// A file that appears whole or not at all: it is written under another name, which commit() changes.
/// A device, pipe or link cannot be replaced like that, and is written directly. Every failure throws Error.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);

  /// A file that is read while it grows: it keeps its first bytes, and is written directly.
  struct Growing {
    std::uint64_t kept_bytes;
  };
  OutputFile(const std::filesystem::path& path, Growing growing);

  /// Throws if the constructor would, and leaves what is at `path` alone.
  static void check(const std::filesystem::path& path);

  void write(std::string_view bytes);
  void flush();
  void commit();

 private:
  std::filesystem::path path_;
  std::optional<Draft> draft_;  ///< None when writing directly.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::string pending_;
};

}  // namespace carom::io
