#pragma once

#include <cstdint>
#include <variant>

#include "carom/box.hpp"
#include "io/table/table_header.hpp"

namespace carom::io {

/// Balls, or boxes in the file's order.
using Shapes = std::variant<BallFile, std::vector<Box>>;

bool is_text(std::string_view start);
Shapes read_table(InputFile& file, const ReadOptions& options);

/// Reads the next `count` rows, whose fields are set apart by blanks. Throws Error if there are fewer.
/// `notes` is as for BallCollector::finish().
Balls read_counted_rows(InputFile& file, const ReadOptions& options, const TableHeader& header,
                        std::uint64_t count, std::vector<std::string>* notes = nullptr);

}  // namespace carom::io
