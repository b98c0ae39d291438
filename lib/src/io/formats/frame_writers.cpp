#include "io/formats/frame_writers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "geometry/lattice.hpp"
#include "io/formats/ball_columns.hpp"
#include "io/formats/cell.hpp"
#include "io/stream/fields.hpp"

namespace carom::io {
namespace {

bool has_velocity(const Balls& balls) { return has_vector(balls, balls.vx, balls.vy, balls.vz); }
bool has_spin(const Balls& balls) { return has_vector(balls, balls.wx, balls.wy, balls.wz); }

/// The name and width of the array that a column belongs to. The name is empty for a vector's y and z.
std::pair<std::string_view, int> array_of(Quantity quantity, const Balls& balls, std::string_view velocity) {
  using enum Quantity;
  if (quantity <= z) return {quantity == x ? "pos" : "", 3};
  if (quantity >= vx && quantity <= vz && has_velocity(balls)) return {quantity == vx ? velocity : "", 3};
  if (quantity >= wx && quantity <= wz && has_spin(balls)) return {quantity == wx ? "omega" : "", 3};
  return {name_of(quantity), 1};
}

/// In the cell's upright frame. A dump must bound every axis, so an open one is bounded by the balls.
std::pair<double, double> dump_bounds(const FrameView& frame, const Lattice& lattice, std::size_t axis) {
  const double origin = lattice.upright(frame.domain.origin)[axis];
  if (lattice.repeats(axis)) return {origin, origin + lattice.period(axis)};
  if (frame.balls.size() == 0) return {0, 1};
  const BallView balls = frame.balls;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (std::size_t row = 0; row < balls.size(); ++row) {
    const double along = lattice.upright(balls.center(row))[axis];
    low = std::min(low, along);
    high = std::max(high, along);
  }
  const double reach = std::ranges::max(frame.balls.radius);
  return {low - reach, high + reach};
}

std::string dump_boundaries(const Lattice& lattice) {
  const auto flag = [&](std::size_t axis) { return lattice.repeats(axis) ? "pp" : "ss"; };
  return fmt::format("{} {} {}", flag(0), flag(1), flag(2));
}

void write_upright_box(OutputFile& file, const FrameView& frame, const Lattice& lattice) {
  const Vec3 tilts{lattice.edge(1).x, lattice.edge(2).x, lattice.edge(2).y};
  file.write(
      fmt::format("ITEM: BOX BOUNDS {}{}\n", tilts == Vec3{} ? "" : "xy xz yz ", dump_boundaries(lattice)));
  const auto [below, above] = tilt_overhang(tilts.x, tilts.y, tilts.z);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto [low, high] = dump_bounds(frame, lattice, axis);
    file.write(fmt::format("{} {}", low + below[axis], high + above[axis]));
    file.write(tilts == Vec3{} ? "\n" : fmt::format(" {}\n", tilts[axis]));
  }
}

/// LAMMPS calls this a general triclinic box.
void write_turned_box(OutputFile& file, const FrameView& frame, const Lattice& lattice) {
  std::array<Vec3, 3> edges;
  Vec3 origin = frame.domain.origin;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto [low, high] = dump_bounds(frame, lattice, axis);
    const Vec3 along = lattice.frame().axes[axis];
    edges[axis] = lattice.repeats(axis) ? lattice.edge(axis) : (high - low) * along;
    origin += (low - dot(frame.domain.origin, along)) * along;
  }
  file.write(fmt::format("ITEM: BOX BOUNDS abc origin {}\n", dump_boundaries(lattice)));
  for (std::size_t k = 0; k < 3; ++k)
    file.write(fmt::format("{} {} {} {}\n", edges[k].x, edges[k].y, edges[k].z, origin[k]));
}

template <class Number>
void write_big_endian(OutputFile& file, Number value) {
  auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
  if (std::endian::native == std::endian::little) std::ranges::reverse(bytes);
  file.write({bytes.data(), bytes.size()});
}

void write_vtk_vectors(OutputFile& file, const std::vector<double>& x, const std::vector<double>& y,
                       const std::vector<double>& z) {
  for (std::size_t row = 0; row < x.size(); ++row) {
    for (const double value : {x[row], y[row], z[row]}) write_big_endian(file, value);
  }
}

}  // namespace

void write_xyz(OutputFile& file, const FrameView& frame) {
  file.write(fmt::format("{}\nstep={} time={} Properties=species:S:1:id:I:1", frame.balls.size(), frame.step,
                         frame.time));
  for_each_column(frame.balls, [&](Quantity quantity, const auto&) {
    const auto [name, width] = array_of(quantity, frame.balls, "velo");
    if (!name.empty()) file.write(fmt::format(":{}:{}:{}", name, is_whole(quantity) ? 'I' : 'R', width));
  });
  const Lattice lattice(frame.domain);
  if (!lattice.is_open()) {
    const auto text = [](Vec3 v) { return fmt::format("{} {} {}", v.x, v.y, v.z); };
    const auto flag = [&](std::size_t axis) { return lattice.repeats(axis) ? 'T' : 'F'; };
    file.write(fmt::format(R"( Lattice="{} {} {}" Origin="{}" pbc="{} {} {}")", text(lattice.edge(0)),
                           text(lattice.edge(1)), text(lattice.edge(2)), text(frame.domain.origin), flag(0),
                           flag(1), flag(2)));
  }
  file.write("\n");
  write_rows(file, frame.balls, "X ", " ");
}

void write_lammps_dump(OutputFile& file, const FrameView& frame) {
  const Lattice lattice(frame.domain);
  file.write(fmt::format("ITEM: TIMESTEP\n{}\nITEM: NUMBER OF ATOMS\n{}\n", frame.step, frame.balls.size()));
  lattice.is_turned() ? write_turned_box(file, frame, lattice) : write_upright_box(file, frame, lattice);
  file.write("ITEM: ATOMS id");
  for_each_column(frame.balls, [&](Quantity quantity, const auto&) {
    const std::string_view name = name_of(quantity);
    file.write(quantity == Quantity::frozen ? " i_frozen"
               : name.starts_with('w')      ? fmt::format(" omega{}", name[1])
                                            : fmt::format(" {}", name));
  });
  file.write("\n");
  write_rows(file, frame.balls, "", " ");
}

// An unstructured grid of vertices, which more programs read than polygonal data.
void write_vtk(OutputFile& file, const FrameView& frame) {
  const Balls& balls = frame.balls;
  file.write(fmt::format(
      "# vtk DataFile Version 4.2\ncarom, step {}\nBINARY\nDATASET UNSTRUCTURED_GRID\nPOINTS {} double\n",
      frame.step, balls.size()));
  write_vtk_vectors(file, balls.x, balls.y, balls.z);
  file.write(fmt::format("\nCELLS {} {}\n", balls.size(), 2 * balls.size()));
  for (std::size_t row = 0; row < balls.size(); ++row) write_big_endian(file, std::uint64_t{1} << 32 | row);
  file.write(fmt::format("\nCELL_TYPES {}\n", balls.size()));
  for (std::size_t row = 0; row < balls.size(); ++row) write_big_endian(file, std::int32_t{1});
  file.write(fmt::format("\nPOINT_DATA {}", balls.size()));
  for_each_column(balls, [&](Quantity quantity, const auto& column) {
    const auto [name, width] = array_of(quantity, balls, "velocity");
    if (name.empty() || quantity == Quantity::x) return;
    if (width == 3) {
      file.write(fmt::format("\nVECTORS {} double\n", name));
      return quantity == Quantity::vx ? write_vtk_vectors(file, balls.vx, balls.vy, balls.vz)
                                      : write_vtk_vectors(file, balls.wx, balls.wy, balls.wz);
    }
    const std::string_view type = quantity == Quantity::type     ? "unsigned_int"
                                  : quantity == Quantity::frozen ? "unsigned_char"
                                                                 : "double";
    file.write(fmt::format("\nSCALARS {} {} 1\nLOOKUP_TABLE default\n", name, type));
    for (const auto value : column) write_big_endian(file, value);
  });
  file.write("\nSCALARS id unsigned_long 1\nLOOKUP_TABLE default\n");
  for (std::size_t row = 0; row < balls.size(); ++row) write_big_endian(file, id_of(balls, row));
  file.write("\n");
}

FrameWriter frame_writer_for(const std::filesystem::path& path) {
  const std::string extension = lowered(path.extension().string());
  if (extension == ".xyz" || extension == ".extxyz") return write_xyz;
  if (extension == ".dump" || extension == ".lammpstrj") return write_lammps_dump;
  return extension == ".vtk" ? write_vtk : nullptr;
}

}  // namespace carom::io
