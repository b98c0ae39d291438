#include <fmt/format.h>

#include "geometry/limits.hpp"
#include "io/formats/ball_columns.hpp"
#include "io/formats/frame_title.hpp"
#include "io/formats/frame_writers.hpp"
#include "io/stream/byte_order.hpp"

namespace carom::io {
namespace {

template <class Number>
void write_big_endian(OutputFile& file, Number value) {
  const Number stored = in_order(std::endian::big, value);
  file.write({reinterpret_cast<const char*>(&stored), sizeof stored});
}

void write_vtk_vectors(OutputFile& file, const std::vector<double>& x, const std::vector<double>& y,
                       const std::vector<double>& z) {
  for (std::size_t row = 0; row < x.size(); ++row) {
    for (const double value : {x[row], y[row], z[row]}) write_big_endian(file, value);
  }
}

void write_vtk_labels(OutputFile& file, std::string_view name, const std::vector<std::uint64_t>& labels) {
  // unsigned_long has four bytes on Windows, and meshio knows no other name for eight.
  const bool is_wide = !labels.empty() && std::ranges::max(labels) > kMostRows;
  file.write(fmt::format("\n{} 1 {} {}\n", name, labels.size(), is_wide ? "vtktypeuint64" : "unsigned_int"));
  for (const std::uint64_t label : labels)
    is_wide ? write_big_endian(file, label) : write_big_endian(file, static_cast<std::uint32_t>(label));
}

/// VTK's reader gives only the first SCALARS and VECTORS unless it is asked for more, and all of a FIELD.
void write_vtk_field(OutputFile& file, const Balls& balls) {
  const auto is_in_field = [&](Quantity quantity) {
    return !is_geometry(quantity) && !array_of(quantity, balls, "velocity").name.empty();
  };
  int arrays = 1;
  for_each_column(balls, [&](Quantity quantity, const auto&) { arrays += is_in_field(quantity) ? 1 : 0; });
  file.write(fmt::format("\nFIELD FieldData {}", arrays));
  write_vtk_labels(file, "id", balls.id.empty() ? ids_from(0, balls.size()) : balls.id);
  for_each_column(balls, [&](Quantity quantity, const auto& column) {
    if (!is_in_field(quantity)) return;
    if (quantity == Quantity::clump) return write_vtk_labels(file, "clump", balls.clump);
    const auto [name, width] = array_of(quantity, balls, "velocity");
    const std::string_view type = quantity == Quantity::type     ? "unsigned_int"
                                  : quantity == Quantity::frozen ? "unsigned_char"
                                                                 : "double";
    file.write(fmt::format("\n{} {} {} {}\n", name, width, balls.size(), type));
    if (width == 3)
      return quantity == Quantity::vx ? write_vtk_vectors(file, balls.vx, balls.vy, balls.vz)
                                      : write_vtk_vectors(file, balls.wx, balls.wy, balls.wz);
    for (const auto value : column) write_big_endian(file, value);
  });
}

}  // namespace

// An unstructured grid of vertices, which more programs read than polygonal data.
void write_vtk(OutputFile& file, const FrameView& frame) {
  const Balls& balls = frame.balls;
  file.write(
      fmt::format("# vtk DataFile Version 4.2\n{}\nBINARY\nDATASET UNSTRUCTURED_GRID\nPOINTS {} double\n",
                  FrameTitle{frame.step, frame.time}.text(), balls.size()));
  write_vtk_vectors(file, balls.x, balls.y, balls.z);
  file.write(fmt::format("\nCELLS {} {}\n", balls.size(), 2 * balls.size()));
  for (std::size_t row = 0; row < balls.size(); ++row) write_big_endian(file, std::uint64_t{1} << 32 | row);
  file.write(fmt::format("\nCELL_TYPES {}\n", balls.size()));
  for (std::size_t row = 0; row < balls.size(); ++row) write_big_endian(file, std::int32_t{1});
  file.write(fmt::format("\nPOINT_DATA {}\nSCALARS radius double 1\nLOOKUP_TABLE default\n", balls.size()));
  for (const double radius : balls.radius) write_big_endian(file, radius);
  write_vtk_field(file, balls);
  file.write("\n");
}

}  // namespace carom::io
