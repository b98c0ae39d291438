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
  /// With a `first_step`, the whole rows before it are to be kept. Throws Error if they have other columns.
  /// No file changes yet.
  RunLog(std::string path, std::string header, std::optional<std::uint64_t> first_step);

  /// The last step in the file, if that is not before the first.
  std::optional<std::uint64_t> last_cut() const { return last_cut_; }

  // These throw Error if the file cannot be written.
  void begin();
  void add(const LogRow& row);
  void sync();

 private:
  std::string path_, header_;
  std::uint64_t kept_bytes_ = 0;
  std::optional<std::uint64_t> last_cut_;
  std::unique_ptr<io::OutputFile> file_;
  /// As the logs of release 0.1 do, which go on with the columns that they have.
  bool lacks_last_column_ = false;
};

}  // namespace carom::command
