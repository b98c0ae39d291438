#include "io/stream/draft.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <system_error>
#include <utility>

#include "carom/error.hpp"

namespace carom::io {

void refuse_to_write(const std::filesystem::path& path, int cause) {
  throw Error(fmt::format("{}: cannot write: {}", path.string(), std::generic_category().message(cause)));
}

Draft::Draft(std::filesystem::path path, std::string_view suffix)
    : path_(std::move(path)), name_(path_.string().append(suffix)) {
  if (access(path_.c_str(), W_OK) != 0 && errno != ENOENT) refuse_to_write(path_);
}

Draft::~Draft() {
  std::error_code ignored;
  if (!name_.empty()) std::filesystem::remove(name_, ignored);
}

void Draft::commit() {
  std::error_code failure;
  const std::filesystem::file_status earlier = std::filesystem::status(path_, failure);
  // Some file systems have no permissions to set, which is no reason to lose the result.
  if (!failure) std::filesystem::permissions(name_, earlier.permissions(), failure);
  std::filesystem::rename(name_, path_, failure);
  if (failure) refuse_to_write(path_, failure.value());
  name_.clear();
}

}  // namespace carom::io
