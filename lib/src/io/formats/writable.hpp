#pragma once

#include <filesystem>

namespace carom::io {

/// What a file is to hold.
enum class Content : unsigned char { balls, pairs, contacts, field };

/// Throws Error unless `path` ends in the name of a format for it.
void check_extension(const std::filesystem::path& path, Content content);

}  // namespace carom::io
