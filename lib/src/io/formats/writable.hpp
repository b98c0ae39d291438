#pragma once

#include <filesystem>

namespace carom::io {

/// What a file is to hold.
enum class Content : unsigned char { balls, pairs, contacts };

/// Throws the Error that writing to `path` would begin with, and changes nothing. Call it before long work.
void check_writable(const std::filesystem::path& path, Content content);

}  // namespace carom::io
