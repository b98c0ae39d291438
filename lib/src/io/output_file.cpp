#include "io/output_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "carom/error.hpp"

namespace carom::io {
namespace {

constexpr std::size_t kFlushBytes = std::size_t{1} << 16;

[[noreturn]] void refuse_to_write(const std::filesystem::path& path, int cause = errno) {
  throw Error(fmt::format("{}: cannot write: {}", path.string(), std::generic_category().message(cause)));
}

bool is_replaceable(const std::filesystem::path& path) {
  std::error_code missing;
  const auto status = std::filesystem::symlink_status(path, missing);
  return !std::filesystem::exists(status) || std::filesystem::is_regular_file(status);
}

}  // namespace

OutputFile::OutputFile(const std::filesystem::path& path) : path_(path), file_(nullptr, std::fclose) {
  // Renaming would get past the protection of a read-only file.
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) refuse_to_write(path);
  if (is_replaceable(path)) draft_ = fmt::format("{}.{}.partial", path.string(), getpid());
  file_.reset(std::fopen((draft_.empty() ? path_ : draft_).c_str(), "wb"));
  if (!file_) refuse_to_write(path_);
}

OutputFile::OutputFile(const std::filesystem::path& path, Growing growing)
    : path_(path), file_(nullptr, std::fclose) {
  if (growing.kept_bytes > 0 && truncate(path.c_str(), static_cast<off_t>(growing.kept_bytes)) != 0)
    refuse_to_write(path);
  file_.reset(std::fopen(path.c_str(), growing.kept_bytes > 0 ? "ab" : "wb"));
  if (!file_) refuse_to_write(path_);
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  if (!draft_.empty()) std::filesystem::remove(draft_, ignored);
}

void OutputFile::check(const std::filesystem::path& path) {
  std::error_code missing;
  if (std::filesystem::is_directory(path, missing)) refuse_to_write(path, EISDIR);
  if (is_replaceable(path)) const OutputFile discarded(path);
}

void OutputFile::write(std::string_view bytes) {
  pending_ += bytes;
  if (pending_.size() >= kFlushBytes) flush();
}

void OutputFile::commit() {
  flush();
  if (std::fclose(file_.release()) != 0) refuse_to_write(path_);
  if (!draft_.empty() && std::rename(draft_.c_str(), path_.c_str()) != 0) refuse_to_write(path_);
  draft_.clear();
}

void OutputFile::flush() {
  if (std::fwrite(pending_.data(), 1, pending_.size(), file_.get()) != pending_.size() ||
      std::fflush(file_.get()) != 0)
    refuse_to_write(path_);
  pending_.clear();
}

}  // namespace carom::io
