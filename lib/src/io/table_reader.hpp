#pragma once

#include <cstdint>

#include "io/table_header.hpp"

namespace carom::io {

/// Reads the next `count` rows, whose fields are set apart by blanks. Throws Error if there are fewer.
/// `notes` is as for BallCollector::finish().
Balls read_counted_rows(InputFile& file, const ReadOptions& options, const TableHeader& header,
                        std::uint64_t count, std::vector<std::string>* notes = nullptr);

}  // namespace carom::io
