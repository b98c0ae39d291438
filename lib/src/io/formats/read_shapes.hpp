#pragma once

#include <string>
#include <vector>

#include "io/table/table_reader.hpp"

namespace carom::io {

/// As read_balls(), and also reads boxes from a table with the columns xmin, ymin, zmin, xmax, ymax, zmax.
Shapes read_shapes(const std::filesystem::path& path, const ReadOptions& options = {});

/// What ReadOptions::format takes.
std::vector<std::string> format_names();

}  // namespace carom::io
