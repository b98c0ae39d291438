#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "io/table/columns.hpp"

namespace carom::io {

/// If not, a reader need not even parse it.
bool is_wanted(Quantity quantity, const Reading& reading);

/// What a reader does with its numbers, whatever the format: checks them, and fills the columns of Balls.
/// Each column grows by itself, so a file may be stored by rows or by columns.
class BallCollector {
 public:
  BallCollector(const InputFile& file, const Reading& reading, std::size_t first_row = 0)
      : file_(file), reading_(reading), first_row_(first_row) {}

  void reserve(std::size_t balls);

  /// The next number of a column. Throws Error, naming the ball and any current line, if it is out of range.
  void add(Quantity quantity, double value);
  /// The same for what parse_label() gives.
  void add_whole(Quantity quantity, std::uint64_t value);
  const std::vector<Id>& ids() const { return balls_.id; }
  /// For a column that turns out to hold none.
  void drop_ids() { balls_.id.clear(); }

  /// The balls, with z = 0 if none was added, masses for densities and velocities for momenta, and a note of
  /// those `columns` that were passed over. Throws Error for a repeated id, or for columns that disagree.
  BallFile finish(std::span<const TableColumn> columns = {}) &&;

 private:
  std::vector<double>& column(Quantity quantity);
  void check_sizes_agree(std::size_t row) const;
  void check_ids_differ() const;
  void take_densities();
  void take_momenta(std::span<const TableColumn> columns);
  std::vector<std::string> notes_on(std::span<const TableColumn> columns) const;
  [[noreturn]] void refuse(std::size_t row, std::string_view problem) const;

  const InputFile& file_;
  const Reading& reading_;
  std::size_t first_row_;
  Balls balls_;
  std::vector<double> half_diameters_, densities_;
  std::array<std::vector<double>, 3> momenta_;
  std::vector<std::uint64_t> species_;
  /// Rows, and their lines, at which the lines of the ids stop following on.
  std::vector<std::pair<std::size_t, std::size_t>> id_lines_;
};

}  // namespace carom::io
