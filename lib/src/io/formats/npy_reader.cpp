#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "geometry/limits.hpp"
#include "io/formats/formats.hpp"
#include "io/formats/npy_header.hpp"
#include "io/stream/byte_order.hpp"
#include "io/stream/numbers.hpp"
#include "io/stream/text.hpp"
#include "io/table/ball_collector.hpp"

namespace carom::io {
namespace {

void check_array(const NpyHeader& header, const InputFile& file) {
  if (header.type != "<f8" && header.type != ">f8" && header.type != "<f4" && header.type != ">f4") {
    file.fail(fmt::format("the array's type is {}; it must be float32 or float64", excerpt(header.type)));
  }
  if (header.shape.size() != 2) {
    file.fail(fmt::format("the array is {}-dimensional; it must have the shape (N, 4): x, y, z, radius",
                          header.shape.size()));
  }
  if (header.shape[0] > kMostRows)
    file.fail(fmt::format("{} rows are more than the limit of 2^32 - 1", header.shape[0]));
}

template <class Number>
double take_number(InputFile& file, std::endian order, std::size_t row, std::size_t rows) {
  const std::string_view stored = file.take(sizeof(Number));
  if (stored.size() < sizeof(Number))
    file.fail(fmt::format("the file is cut short at ball {} of the {} that its header states", row, rows));
  return stored_number<Number>(order, stored);
}

template <class Number>
BallFile read_array(InputFile& file, const NpyHeader& header, const Reading& reading, parallel::Share share) {
  const std::size_t rows = header.shape[0];
  const std::vector<TableColumn> columns = unnamed_columns(header.shape[1], file, reading);
  const std::endian order = header.type.front() == '<' ? std::endian::little : std::endian::big;
  const std::size_t first = share.first(rows);
  const std::size_t last = first + share.size(rows);
  BallCollector balls(file, reading, first);
  balls.reserve(std::min(last - first, file.stored_bytes() / (columns.size() * sizeof(Number))));
  const auto read = [&](std::size_t row, const TableColumn& column) {
    const double value = take_number<Number>(file, order, row, rows);
    if (!column.quantity) return;
    if (is_corner(*column.quantity)) file.fail("boxes can be read only from a text table");
    if (!is_whole(*column.quantity)) return balls.add(*column.quantity, value);
    const auto whole = as_whole(value);
    if (!whole)
      file.fail(
          fmt::format("ball {}: {} is {}; it must be a whole number from 0 up", row, column.heading, value));
    balls.add_whole(*column.quantity, *whole);
  };
  const auto read_run = [&](std::span<const TableColumn> interleaved) {
    file.skip(first * interleaved.size() * sizeof(Number));
    for (std::size_t row = first; row < last; ++row)
      for (const TableColumn& column : interleaved) read(row, column);
    file.skip((rows - last) * interleaved.size() * sizeof(Number));
  };
  if (header.fortran_order) {
    for (const TableColumn& column : columns) read_run({&column, 1});
  } else {
    read_run(columns);
  }
  if (!file.peek(1).empty()) file.fail(fmt::format("more follows the {} rows that the header states", rows));
  return std::move(balls).finish(columns);
}

}  // namespace

bool is_npy(std::string_view start) { return start.starts_with(kNpyMagic); }

FileShare read_npy_share(InputFile& file, const Reading& reading, parallel::Share share) {
  const NpyHeader header = read_npy_header(file);
  // numpy.array([]) has the shape (0,).
  if (header.shape.size() == 1 && header.shape[0] == 0) return {};
  check_array(header, file);
  const auto read = header.type.ends_with('8') ? read_array<double> : read_array<float>;
  return {read(file, header, reading, share), share.first(header.shape[0])};
}

Shapes read_npy(InputFile& file, const Reading& reading) { return read_npy_share(file, reading, {}).shapes; }

// Baranau's packings: an array without the header, of x, y, z and the diameter.
Shapes read_xyzd(InputFile& file, const Reading& reading) {
  BallCollector balls(file, reading);
  for (std::size_t row = 0; !file.peek(1).empty(); ++row) {
    if (file.peek(4 * sizeof(double)).size() < 4 * sizeof(double))
      file.fail(fmt::format("the file is cut short at ball {}: each has four float64 numbers", row));
    for (const Quantity quantity : {Quantity::x, Quantity::y, Quantity::z, Quantity::diameter}) {
      const double value = take_number<double>(file, std::endian::little, row, row);
      if (is_wanted(quantity, reading)) balls.add(quantity, value);
    }
  }
  return std::move(balls).finish();
}

}  // namespace carom::io
