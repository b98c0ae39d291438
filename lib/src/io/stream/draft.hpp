#pragma once

#include <cerrno>
#include <filesystem>
#include <string_view>

namespace carom::io {

/// Throws Error as "<path>: cannot write: <cause>".
[[noreturn]] void refuse_to_write(const std::filesystem::path& path, int cause = errno);

/// The name under which a file is written, so that it appears whole or not at all. What is left under that
/// name without a commit() is removed.
class Draft {
 public:
  /// Throws Error if there is a read-only file at `path`, since renaming would get past its protection.
  Draft(std::filesystem::path path, std::string_view suffix);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  const std::filesystem::path& name() const { return name_; }

  /// Gives the draft the place and the permissions of the file that it replaces.
  void commit();

 private:
  std::filesystem::path path_, name_;
};

}  // namespace carom::io
