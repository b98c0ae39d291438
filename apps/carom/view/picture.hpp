#pragma once

#include <filesystem>

#include "view/shot.hpp"

namespace carom::command {

/// Draws a PNG with the octree's ray queries.
void write_picture(const std::filesystem::path& path, const Backdrop& backdrop, const Shot& shot);

}  // namespace carom::command
