#pragma once

#include <filesystem>

#include "view/reel.hpp"

namespace carom::command {

/// What write_page() has put into the page of a run. Throws Error for any other file.
Reel::Saved read_page(const std::filesystem::path& path);

}  // namespace carom::command
