#include "io/stream/output_file.hpp"

#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "carom/error.hpp"
#include "io/stream/numbers.hpp"

namespace carom::io {
namespace {

constexpr std::size_t kFlushBytes = std::size_t{1} << 16;

/// To open /dev/stdout anew would start again at the beginning of the file that it goes to.
CFile open_directly(const std::filesystem::path& path) {
  const std::filesystem::path place = end_of_links(path);
  std::error_code missing;
  const std::optional<std::uint64_t> descriptor =
      std::filesystem::is_symlink(place, missing) ? parse_whole(place.filename().string()) : std::nullopt;
  CFile file(descriptor ? fdopen(dup(static_cast<int>(*descriptor)), "wb") : std::fopen(path.c_str(), "abe"));
  if (!file) refuse_to_write(path);
  return file;
}

/// A file that grows is locked, where its file system can do that.
void lock(std::FILE* file, int kind, const std::filesystem::path& path) {
  if (flock(fileno(file), kind | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw Error(path.string() + ": another run is writing this file; wait for it, or choose another name");
}

}  // namespace

OutputFile::OutputFile(const std::filesystem::path& path) : path_(path) {
  if (is_replaceable(path)) {
    draft_.emplace(path);
  } else {
    direct_ = open_directly(path);
  }
}

OutputFile::OutputFile(const std::filesystem::path& path, Growing growing)
    : path_(path), direct_(open_directly(path)) {
  if (!is_replaceable(path)) return;
  lock(file(), LOCK_EX, path);
  if (ftruncate(fileno(file()), static_cast<off_t>(growing.kept_bytes)) != 0) refuse_to_write(path);
}

void OutputFile::check(const std::filesystem::path& path) {
  std::error_code missing;
  if (std::filesystem::is_directory(path, missing)) refuse_to_write(path, EISDIR);
  if (is_replaceable(path)) {
    const Draft discarded(path);
  } else if (!std::filesystem::is_symlink(end_of_links(path), missing) && access(path.c_str(), W_OK) != 0) {
    refuse_to_write(path);
  }
}

void OutputFile::check_unused(const std::filesystem::path& path) {
  if (const CFile file(is_replaceable(path) ? std::fopen(path.c_str(), "re") : nullptr); file)
    lock(file.get(), LOCK_SH, path);
}

void OutputFile::write(std::string_view bytes) {
  pending_ += bytes;
  if (pending_.size() >= kFlushBytes) flush();
}

void OutputFile::flush() {
  if (std::fwrite(pending_.data(), 1, pending_.size(), file()) != pending_.size() || std::fflush(file()) != 0)
    refuse_to_write(path_);
  pending_.clear();
}

void OutputFile::commit() {
  flush();
  if (draft_) return draft_->commit();
  if (is_replaceable(path_) && fsync(fileno(file())) != 0) refuse_to_write(path_);
}

}  // namespace carom::io
