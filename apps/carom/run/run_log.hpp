#pragma once

#include <optional>
#include <string>

#include "io/formats/frame_sink.hpp"
#include "run/job.hpp"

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
  /// Throws Error for a name that belongs to another kind of file.
  static void check_extension(const std::string& path);

  /// `first_row` is the job's. With a `first_step`, the whole rows before it are to be kept; throws Error if
  /// they have other columns, or are another run's. No file changes yet.
  RunLog(std::string path, const LogRow& first_row, std::optional<std::uint64_t> first_step, const Job& job);

  const io::CutSteps& cut() const { return cut_; }

  // These throw Error if the file cannot be written.
  void begin();
  void add(const LogRow& row);
  void sync();

 private:
  std::string path_, header_;
  std::uint64_t kept_bytes_ = 0;
  io::CutSteps cut_;
  std::unique_ptr<io::OutputFile> file_;
  /// As the logs of release 0.1 do, which go on with the columns that they have.
  bool lacks_last_column_ = false;
};

}  // namespace carom::command
