#pragma once

#include <cstdint>
#include <variant>

#include "carom/box.hpp"
#include "io/table/table_header.hpp"

namespace carom::io {

/// Balls, or boxes in the file's order.
using Shapes = std::variant<BallFile, std::vector<Box>>;

Shapes read_table(InputFile& file, const Reading& reading);

/// Reads the next `count` rows, whose fields are set apart by blanks. Throws Error if there are fewer.
BallFile read_counted_rows(InputFile& file, const Reading& reading, const TableHeader& header,
                           std::uint64_t count);

}  // namespace carom::io
