#pragma once

#include <string>
#include <variant>
#include <vector>

#include "carom/box.hpp"
#include "carom/io/read.hpp"

namespace carom::io {

/// Balls, or boxes in the file's order.
using Shapes = std::variant<BallFile, std::vector<Box>>;

/// As read_balls(), and also reads boxes from a table with the columns xmin, ymin, zmin, xmax, ymax, zmax.
Shapes read_shapes(const std::filesystem::path& path, const ReadOptions& options = {});

/// What ReadOptions::format takes.
std::vector<std::string> format_names();

}  // namespace carom::io
