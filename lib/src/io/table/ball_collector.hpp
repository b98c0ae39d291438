#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "carom/io/read.hpp"
#include "io/stream/input_file.hpp"
#include "io/table/table_header.hpp"

namespace carom::io {

/// What a reader does with its numbers, whatever the format: checks them, and fills the columns of Balls.
/// Each column grows by itself, so a file may be stored by rows or by columns.
class BallCollector {
 public:
  BallCollector(const InputFile& file, const ReadOptions& options, std::size_t first_row = 0)
      : file_(file), options_(options), first_row_(first_row) {}

  /// Whether to add() this quantity; if not, the reader need not even parse it.
  bool wants(Quantity quantity) const;
  void reserve(std::size_t balls);

  /// The next number of a column. Throws Error, naming the ball and any current line, if it is out of range.
  void add(Quantity quantity, double value);
  /// The same for an id, a type or a frozen flag.
  void add_whole(Quantity quantity, std::uint64_t value);

  bool has_ids() const { return !balls_.id.empty(); }

  /// The balls, with z = 0 if none was added, and masses in place of densities. Throws Error for a repeated
  /// id, unless there are `notes` to say so in.
  Balls finish(std::vector<std::string>* notes = nullptr) &&;

 private:
  std::vector<double>& column(Quantity quantity);
  void check_ids_differ(std::vector<std::string>* notes) const;
  [[noreturn]] void refuse(std::size_t row, std::string_view problem) const;

  const InputFile& file_;
  ReadOptions options_;
  std::size_t first_row_;
  Balls balls_;
  /// Rows, and their lines, at which the lines of the ids stop following on.
  std::vector<std::pair<std::size_t, std::size_t>> id_lines_;
  bool mass_is_density_ = false;
};

/// What the columns of a file without names hold, by the options or by their number. Throws Error if that is
/// unclear.
std::vector<TableColumn> unnamed_columns(std::size_t count, const InputFile& file,
                                         const ReadOptions& options);

}  // namespace carom::io
