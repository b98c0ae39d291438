#include "io/stream/output_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace carom::io {
namespace {

constexpr std::size_t kFlushBytes = std::size_t{1} << 16;

bool is_replaceable(const std::filesystem::path& path) {
  std::error_code missing;
  const auto status = std::filesystem::symlink_status(path, missing);
  return !std::filesystem::exists(status) || std::filesystem::is_regular_file(status);
}

}  // namespace

OutputFile::OutputFile(const std::filesystem::path& path) : path_(path), file_(nullptr, std::fclose) {
  if (is_replaceable(path)) draft_.emplace(path, fmt::format(".{}.partial", getpid()));
  file_.reset(std::fopen((draft_ ? draft_->name() : path_).c_str(), "wb"));
  if (!file_) refuse_to_write(path_);
}

OutputFile::OutputFile(const std::filesystem::path& path, Growing growing)
    : path_(path), file_(nullptr, std::fclose) {
  if (growing.kept_bytes > 0 && truncate(path.c_str(), static_cast<off_t>(growing.kept_bytes)) != 0)
    refuse_to_write(path);
  file_.reset(std::fopen(path.c_str(), growing.kept_bytes > 0 ? "ab" : "wb"));
  if (!file_) refuse_to_write(path_);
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
  if (draft_) draft_->commit();
}

void OutputFile::flush() {
  if (std::fwrite(pending_.data(), 1, pending_.size(), file_.get()) != pending_.size() ||
      std::fflush(file_.get()) != 0)
    refuse_to_write(path_);
  pending_.clear();
}

}  // namespace carom::io
