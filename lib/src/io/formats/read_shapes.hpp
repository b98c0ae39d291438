#pragma once

#include <string>
#include <vector>

#include "io/table/table_reader.hpp"

namespace carom::io {

/// As read_balls(), and also reads boxes from a table with the columns xmin, ymin, zmin, xmax, ymax, zmax.
Shapes read_shapes(const std::filesystem::path& path, const Reading& reading = {});

/// The functions of <carom/io/read.hpp>, for callers with more to say.
BallFile read_ball_file(const std::filesystem::path& path, const Reading& reading);
void read_each_frame(const std::filesystem::path& path, const std::function<void(BallFile)>& receive,
                     const Reading& reading);

/// What ReadOptions::format takes.
std::vector<std::string> format_names();

}  // namespace carom::io
