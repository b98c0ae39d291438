#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "carom/io/read.hpp"
#include "io/input_file.hpp"
#include "io/quantity.hpp"

namespace carom::io {

/// What a reader does with its numbers, whatever the format: checks them, and fills the columns of Balls.
/// Each column grows by itself, so a file may be stored by rows or by columns.
class BallCollector {
 public:
  BallCollector(const InputFile& file, const ReadOptions& options) : file_(file), options_(options) {}

  /// Whether to add() this quantity; if not, the reader need not even parse it.
  bool wants(Quantity quantity) const;
  void reserve(std::size_t balls);

  /// The next number of a column. Throws Error, naming the ball and any current line, if it is out of range.
  void add(Quantity quantity, double value);
  /// The same for an id, a type or a frozen flag.
  void add_whole(Quantity quantity, std::uint64_t value);

  /// The balls, with z = 0 if none was added, and masses in place of densities.
  Balls finish() &&;

 private:
  std::vector<double>& column(Quantity quantity);
  [[noreturn]] void refuse(std::size_t row, std::string_view problem) const;

  const InputFile& file_;
  ReadOptions options_;
  Balls balls_;
  bool mass_is_density_ = false;
};

/// What the columns of a file without names hold, judging by their number. Throws Error if that is unclear.
std::span<const Quantity> unnamed_columns(std::size_t count, const InputFile& file,
                                          const ReadOptions& options);

}  // namespace carom::io
