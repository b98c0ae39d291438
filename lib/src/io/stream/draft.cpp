#include "io/stream/draft.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdlib>
#include <mutex>
#include <system_error>

#include "carom/error.hpp"

namespace carom::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kRandomPart = "XXXXXX";
constexpr std::string_view kDraftEnding = ".partial";

/// A signal handler can neither lock nor follow a pointer that may have been freed.
std::array<char, PATH_MAX> latest_draft{};

void note_latest(const std::string& name) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  std::snprintf(latest_draft.data(), latest_draft.size(), "%s", name.c_str());
}

fs::path folder_of(const fs::path& place) { return place.has_parent_path() ? place.parent_path() : "."; }

std::string draft_prefix(const fs::path& place) {
  constexpr std::string_view kMark = ".carom-";
  return place.filename()
      .string()
      .substr(0, NAME_MAX - kMark.size() - kRandomPart.size() - kDraftEnding.size())
      .append(kMark);
}

/// Only its owner can read the draft of an earlier file. That of a new one is made again, with the
/// permissions that the umask and the folder give any file.
int create_draft(std::string& name, bool is_new) {
  const int descriptor = mkostemps(name.data(), kDraftEnding.size(), O_CLOEXEC);
  if (descriptor < 0 || !is_new) return descriptor;
  close(descriptor);
  unlink(name.c_str());
  return open(name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
}

/// Some file systems have neither, which is no reason to lose the result.
void take_owner_and_permissions(int descriptor, const fs::path& earlier) {
  struct stat status{};
  if (stat(earlier.c_str(), &status) != 0) return;
  const bool has_its_group =
      fchown(descriptor, geteuid() == 0 ? status.st_uid : geteuid(), status.st_gid) == 0;
  fchmod(descriptor, status.st_mode & (has_its_group ? ACCESSPERMS : S_IRWXU | S_IRWXO));
}

}  // namespace

void refuse_to_write(const fs::path& path, int cause) {
  throw Error(fmt::format("{}: cannot write: {}", path.string(), std::generic_category().message(cause)));
}

fs::path end_of_links(const fs::path& path) {
  constexpr int kMostLinks = 40;
  fs::path place = path;
  std::error_code missing;
  for (int links = 0; links < kMostLinks && fs::is_symlink(place, missing); ++links) {
    if (fs::equivalent(folder_of(place), "/proc/self/fd", missing)) break;
    place = place.parent_path() / fs::read_symlink(place, missing);
  }
  return place;
}

bool is_replaceable(const fs::path& path) {
  std::error_code missing;
  const fs::file_status status = fs::symlink_status(end_of_links(path), missing);
  return !fs::exists(status) || fs::is_regular_file(status);
}

Draft::Draft(const fs::path& path) : shown_(path), place_(end_of_links(path)) {
  const bool is_new = access(place_.c_str(), W_OK) != 0;
  if (is_new && (errno != ENOENT || !place_.has_filename())) refuse_to_write(shown_);
  name_ = folder_of(place_) / fmt::format("{}{}{}", draft_prefix(place_), kRandomPart, kDraftEnding);
  const int descriptor = create_draft(name_, is_new);
  if (descriptor < 0) refuse_to_write(shown_);
  note_latest(name_);
  // The lock ends with the process, and so tells a live draft from an abandoned one.
  flock(descriptor, LOCK_EX | LOCK_NB);
  file_.reset(fdopen(descriptor, "r+b"));
  if (!file_) refuse_to_write(shown_);
}

Draft::~Draft() {
  if (!name_.empty()) unlink(name_.c_str());
}

void Draft::commit() {
  take_owner_and_permissions(fileno(file()), place_);
  if (std::fflush(file()) != 0 || fsync(fileno(file())) != 0 || rename(name_.c_str(), place_.c_str()) != 0)
    refuse_to_write(shown_);
  name_.clear();
  // The new name is on the disk only once its folder is.
  if (const CFile folder(std::fopen(folder_of(place_).c_str(), "re")); folder) fsync(fileno(folder.get()));
}

void Draft::remove_abandoned(const fs::path& path) {
  const fs::path place = end_of_links(path);
  const std::string prefix = draft_prefix(place);
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_of(place), ignored)) {
    const std::string name = entry.path().filename();
    if (name.size() != prefix.size() + kRandomPart.size() + kDraftEnding.size() ||
        !name.starts_with(prefix) || !name.ends_with(kDraftEnding))
      continue;
    // One that is empty and new may not have been locked yet.
    const bool is_new =
        fs::file_time_type::clock::now() - entry.last_write_time(ignored) < std::chrono::minutes(1);
    if (!entry.is_regular_file(ignored) || (entry.file_size(ignored) == 0 && is_new)) continue;
    const CFile file(std::fopen(entry.path().c_str(), "r+e"));
    if (file && flock(fileno(file.get()), LOCK_EX | LOCK_NB) == 0) fs::remove(entry.path(), ignored);
  }
}

void Draft::remove_latest() { unlink(latest_draft.data()); }

}  // namespace carom::io
