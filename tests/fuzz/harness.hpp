#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

#include "carom/error.hpp"

namespace carom::fuzz {

inline std::string_view text_of(const std::uint8_t* bytes, std::size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

/// The name of a file in memory, which holds these bytes until the next call.
inline const std::string& as_file(std::string_view bytes) {
  static const int file = memfd_create("input", 0);
  static const std::string path = "/proc/self/fd/" + std::to_string(file);
  if (ftruncate(file, 0) != 0 || pwrite(file, bytes.data(), bytes.size(), 0) != std::ssize(bytes))
    std::abort();
  return path;
}

/// It is removed at exit.
inline const std::filesystem::path& own_folder() {
  static const struct Folder {
    std::filesystem::path path =
        std::filesystem::temp_directory_path() / ("carom-fuzz-" + std::to_string(getpid()));
    Folder() { std::filesystem::create_directory(path); }
    ~Folder() { std::filesystem::remove_all(path); }
  } folder;
  return folder.path;
}

/// A link to as_file(), for readers that go by the name.
inline std::string as_file_named(const std::string& name, std::string_view bytes) {
  const std::string& file = as_file(bytes);
  const std::filesystem::path link = own_folder() / name;
  if (!std::filesystem::exists(link)) std::filesystem::create_symlink(file, link);
  return link;
}

/// Any other exception, and a refusal without words, is a finding.
template <class Read>
void allowing_refusal(const Read& read) try {
  read();
} catch (const Error& refusal) {
  if (*refusal.what() == '\0') std::abort();
}

}  // namespace carom::fuzz
