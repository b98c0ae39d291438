#pragma once

#include <filesystem>

#include "view/reel.hpp"

namespace carom::command {

/// How the elements begin that hold the description of the frames, and each of their arrays.
inline constexpr std::string_view kSceneOpening = R"(<script type="application/json" id="scene">)";
inline constexpr std::string_view kBlobOpening = R"(<script type="text/plain" id="blob)";

/// Writes one HTML file that holds the viewer and all that it shows.
void write_page(const std::filesystem::path& path, const Backdrop& backdrop, const Reel& reel);

}  // namespace carom::command
