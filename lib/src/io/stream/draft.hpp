#pragma once

#include <cerrno>
#include <filesystem>
#include <string>

#include "io/stream/c_file.hpp"

namespace carom::io {

/// Throws Error as "<path>: cannot write: <cause>".
[[noreturn]] void refuse_to_write(const std::filesystem::path& path, int cause = errno);

/// Where `path` leads, be there a file or not. A link to an open descriptor, as /dev/stdout has, is not
/// followed.
std::filesystem::path end_of_links(const std::filesystem::path& path);

/// Whether a draft can take the place of what is at `path`: nothing, or a regular file.
bool is_replaceable(const std::filesystem::path& path);

/// A file that is written beside its place, as NAME.carom-XXXXXX.partial, so that it appears whole or not at
/// all. Without a commit() it is removed. Every failure throws Error.
class Draft {
 public:
  /// Refuses a read-only file at `path`, since renaming would get past its protection.
  explicit Draft(const std::filesystem::path& path);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  const std::string& name() const { return name_; }
  /// Open for reading and writing.
  std::FILE* file() const { return file_.get(); }

  /// Puts the draft on the disk, and gives it the place, owner and permissions of the file that it replaces.
  void commit();

  /// Removes the drafts of `path` that killed processes have left.
  static void remove_abandoned(const std::filesystem::path& path);
  /// For the signal handler of a program that writes one file at a time.
  static void remove_latest();

 private:
  std::filesystem::path shown_, place_;
  std::string name_;
  CFile file_;
};

}  // namespace carom::io
