#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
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

/// Any other exception, and a refusal without words, is a finding.
template <class Read>
void allowing_refusal(const Read& read) try {
  read();
} catch (const Error& refusal) {
  if (*refusal.what() == '\0') std::abort();
}

}  // namespace carom::fuzz
