#pragma once

#include <fmt/format.h>

#include <bit>
#include <ranges>

#include "geometry/limits.hpp"
#include "io/formats/ball_columns.hpp"
#include "io/stream/byte_order.hpp"

namespace carom::io {

/// Writes the parts of a legacy VTK file. Arrays are given as `row(k)`, which is a number, a Vec3 or an array
/// of those.
class VtkFile {
 public:
  enum class Encoding : unsigned char { binary, text };

  VtkFile(OutputFile& file, const std::string& title, Encoding encoding = Encoding::binary)
      : file_(file), is_text_(encoding == Encoding::text) {
    file.write(fmt::format("# vtk DataFile Version 4.2\n{}\n{}\n", title, is_text_ ? "ASCII" : "BINARY"));
  }

  void line(std::string_view text) { file_.write(fmt::format("{}\n", text)); }

  /// Of vertices, lines or triangles, which more programs read than polygonal data. `corners(k)` is an array.
  template <class Corners>
  void unstructured_grid(std::size_t cells, const Corners& corners) {
    constexpr std::size_t kCorners = std::tuple_size_v<decltype(corners(0))>;
    line(fmt::format("DATASET UNSTRUCTURED_GRID\nPOINTS {} double", kCorners * cells));
    rows(cells, corners);
    line(fmt::format("CELLS {} {}", cells, (kCorners + 1) * cells));
    rows(cells, [](std::size_t cell) {
      std::array<std::uint32_t, kCorners + 1> numbers{kCorners};
      for (std::size_t k = 0; k < kCorners; ++k)
        numbers[k + 1] = static_cast<std::uint32_t>(kCorners * cell + k);
      return numbers;
    });
    line(fmt::format("CELL_TYPES {}", cells));
    rows(cells, [](std::size_t) { return static_cast<std::uint32_t>(2 * kCorners - 1); });
  }

  /// Begins "POINT_DATA" or "CELL_DATA" with the array that a viewer shows first. VTK's reader gives only the
  /// first SCALARS unless it is asked for more, and all of a FIELD, so `more_arrays` follow as one of those.
  template <class Row>
  void begin_data(std::string_view kind, std::size_t count, std::string_view name, const Row& row,
                  int more_arrays) {
    count_ = count;
    line(fmt::format("{} {}\nSCALARS {} double 1\nLOOKUP_TABLE default", kind, count, name));
    rows(count, row);
    if (more_arrays > 0) line(fmt::format("FIELD FieldData {}", more_arrays));
  }

  template <class Row>
  void array(std::string_view name, const Row& row) {
    using Value = decltype(row(0));
    constexpr bool kIsWhole = std::is_integral_v<Value>;
    constexpr std::string_view kType = !kIsWhole            ? "double"
                                       : sizeof(Value) == 1 ? "unsigned_char"
                                       : sizeof(Value) == 4 ? "unsigned_int"
                                                            : "vtktypeuint64";
    constexpr std::size_t kComponentBytes = kIsWhole ? sizeof(Value) : sizeof(double);
    line(fmt::format("{} {} {} {}", name, sizeof(Value) / kComponentBytes, count_, kType));
    rows(count_, row);
  }

  /// Of ids. unsigned_long has four bytes on Windows, and meshio knows no other name for eight.
  template <class Row>
  void labels(std::string_view name, const Row& row) {
    if (std::ranges::any_of(std::views::iota(std::size_t{0}, count_),
                            [&](std::size_t k) { return row(k) > kMostRows; }))
      return array(name, row);
    array(name, [&](std::size_t k) { return static_cast<std::uint32_t>(row(k)); });
  }

  template <class Row>
  void rows(std::size_t count, const Row& row) {
    for (std::size_t k = 0; k < count; ++k) {
      put(row(k));
      if (is_text_) file_.write("\n");
    }
    if (!is_text_) file_.write("\n");
  }

 private:
  void put(Vec3 vector) { put(std::array{vector.x, vector.y, vector.z}); }
  template <class Part, std::size_t kCount>
  void put(const std::array<Part, kCount>& parts) {
    for (const Part& part : parts) put(part);
  }
  template <class Number>
  void put(Number value) {
    const Number stored = in_order(std::endian::big, value);
    if (!is_text_) return file_.write({reinterpret_cast<const char*>(&stored), sizeof stored});
    write_digits(file_, value);
    file_.write(" ");
  }

  OutputFile& file_;
  bool is_text_;
  std::size_t count_ = 0;
};

}  // namespace carom::io
