#pragma once

#include <optional>
#include <string>

#include "carom/world.hpp"
#include "io/stream/output_file.hpp"

namespace carom::command {

/// A world's measures, as a line of CSV and the header that goes with it.
struct LogRow {
  explicit LogRow(const World& world);

  std::string header;
  std::string text;
};

/// A CSV file of those rows. Each is written at once, so the file can be watched as it grows.
class RunLog {
 public:
  /// Keeps the whole rows from before `first_step` that are already there. Throws Error if they have other
  /// columns.
  RunLog(const std::string& path, const std::string& header, std::uint64_t first_step);

  /// Throws Error if it cannot be written.
  void add(const LogRow& row);

 private:
  std::optional<io::OutputFile> file_;
  /// As the logs of release 0.1 do, which go on with the columns that they have.
  bool lacks_last_column_ = false;
};

}  // namespace carom::command
