#pragma once

#include <filesystem>

#include "view/reel.hpp"

namespace carom::command {

/// Writes one HTML file that holds the viewer and all that it shows.
void write_page(const std::filesystem::path& path, const Stage& stage, const Reel& reel);

}  // namespace carom::command
