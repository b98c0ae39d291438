#include <fmt/format.h>

#include <algorithm>

#include "geometry/mass.hpp"
#include "io/formats/ball_columns.hpp"
#include "io/formats/cell.hpp"
#include "io/formats/frame_loads.hpp"
#include "io/formats/frame_title.hpp"
#include "io/formats/frame_writers.hpp"

namespace carom::io {
namespace {

Id lammps_id(const FrameView& frame, std::size_t row) {
  return id_of(frame.balls, row) + (frame.numbering.raises_ids ? 1 : 0);
}

std::uint64_t lammps_type(const FrameView& frame, std::size_t row) {
  return std::uint64_t{type_of(frame.balls, row)} + (frame.numbering.raises_types ? 1 : 0);
}

void write_dump_box(OutputFile& file, const EnclosingCell& cell) {
  const bool is_tilted = cell.tilts != Vec3{};
  file.write(cell.is_turned ? "ITEM: BOX BOUNDS abc origin"
             : is_tilted    ? "ITEM: BOX BOUNDS xy xz yz"
                            : "ITEM: BOX BOUNDS");
  for (const bool repeats : cell.periodic) file.write(repeats ? " pp" : " ss");
  const auto [below, above] = tilt_overhang(cell.tilts.x, cell.tilts.y, cell.tilts.z);
  for (std::size_t k = 0; k < 3; ++k) {
    file.write(cell.is_turned
                   ? fmt::format("\n{} {}", words_of(cell.edges[k]), cell.origin[k])
                   : fmt::format("\n{} {}", cell.bounds.min[k] + below[k], cell.bounds.max[k] + above[k]));
    if (is_tilted && !cell.is_turned) write_words(file, cell.tilts[k]);
  }
  file.write("\n");
}

void write_data_box(OutputFile& file, const EnclosingCell& cell) {
  for (std::size_t k = 0; k < 3; ++k) {
    file.write(cell.is_turned
                   ? fmt::format("{} {}vec\n", words_of(cell.edges[k]), "abc"[k])
                   : fmt::format("{1} {2} {0}lo {0}hi\n", "xyz"[k], cell.bounds.min[k], cell.bounds.max[k]));
  }
  if (cell.is_turned) return file.write(words_of(cell.origin) + " abc origin\n");
  if (cell.tilts != Vec3{}) file.write(words_of(cell.tilts) + " xy xz yz\n");
}

/// LAMMPS takes the density of a point for its mass, and refuses one of 0.
double lammps_density(const Balls& balls, std::size_t row) {
  if (balls.mass.empty() || balls.mass[row] == 0) return 1;
  return balls.radius[row] > 0 ? balls.mass[row] / ball_mass(balls.radius[row]) : balls.mass[row];
}

void write_load(OutputFile& file, const BallLoad& load) {
  const auto& [x, y, z] = load.stress;
  write_words(file, x.x, y.y, z.z, 0.5 * (x.y + y.x), 0.5 * (x.z + z.x), 0.5 * (y.z + z.y), load.pressure,
              load.coordination);
}

}  // namespace

void write_dump_head(OutputFile& file, const FrameView& frame, std::string_view items, std::size_t count) {
  file.write(fmt::format("ITEM: TIMESTEP\n{}\nITEM: NUMBER OF {}\n{}\n", frame.step, items, count));
  write_dump_box(file, {frame.balls, frame.domain});
  file.write(fmt::format("ITEM: {}", items));
}

// ASE refuses a dump without types, so that column is always there.
void write_lammps_dump(OutputFile& file, const FrameView& frame) {
  const Balls& balls = frame.balls;
  const bool has_frozen = balls.frozen.size() == balls.size();
  write_dump_head(file, frame, "ATOMS", balls.size());
  file.write(" id");
  for_each_column(balls, [&](Quantity quantity, const auto&) {
    const std::string name = name_of(quantity);
    if (!is_whole(quantity))
      file.write(name.starts_with('w') ? fmt::format(" omega{}", name[1]) : " " + name);
  });
  file.write(has_frozen ? " type i_frozen" : " type");
  if (!balls.clump.empty()) file.write(" i_clump");
  if (frame.numbering.raises_ids) file.write(fmt::format(" {}", kOwnIdColumn));
  if (frame.numbering.raises_types) file.write(fmt::format(" {}", kOwnTypeColumn));
  // OVITO knows a tensor by these names.
  if (frame.loads != nullptr)
    file.write(
        " c_stress[1] c_stress[2] c_stress[3] c_stress[4] c_stress[5] c_stress[6] pressure coordination");
  file.write("\n");
  for (std::size_t row = 0; row < balls.size(); ++row) {
    write_digits(file, lammps_id(frame, row));
    for_each_column(balls, [&](Quantity quantity, const auto& column) {
      if (!is_whole(quantity)) write_words(file, column[row]);
    });
    write_words(file, lammps_type(frame, row));
    if (has_frozen) write_words(file, balls.frozen[row]);
    if (!balls.clump.empty()) write_words(file, balls.clump[row]);
    if (frame.numbering.raises_ids) write_words(file, id_of(balls, row));
    if (frame.numbering.raises_types) write_words(file, type_of(balls, row));
    if (frame.loads != nullptr) write_load(file, frame.loads->balls[row]);
    file.write("\n");
  }
}

void write_lammps_data(OutputFile& file, const FrameView& frame) {
  const Balls& balls = frame.balls;
  std::uint64_t types = 1;
  for (std::size_t row = 0; row < balls.size(); ++row) types = std::max(types, lammps_type(frame, row));
  file.write(fmt::format("{}\n\n{} atoms\n{} atom types\n\n",
                         FrameTitle{frame.step, frame.time, frame.numbering}.text(), balls.size(), types));
  write_data_box(file, {balls, frame.domain});
  if (balls.size() == 0) return;
  file.write("\nAtoms # sphere\n\n");
  for (std::size_t row = 0; row < balls.size(); ++row) {
    write_digits(file, lammps_id(frame, row));
    write_words(file, lammps_type(frame, row), 2 * balls.radius[row], lammps_density(balls, row),
                balls.x[row], balls.y[row], balls.z[row]);
    const bool is_frozen = !balls.frozen.empty() && balls.frozen[row] != 0;
    if (is_frozen) file.write(fmt::format(" # {}", kFrozenComment));
    if (!balls.clump.empty() && balls.clump[row] != 0)
      file.write(fmt::format("{} {} {}", is_frozen ? "" : " #", kClumpComment, balls.clump[row]));
    file.write("\n");
  }
  const std::array rates{&balls.vx, &balls.vy, &balls.vz, &balls.wx, &balls.wy, &balls.wz};
  if (std::ranges::all_of(rates, [](const auto* column) { return column->empty(); })) return;
  file.write("\nVelocities\n\n");
  for (std::size_t row = 0; row < balls.size(); ++row) {
    write_digits(file, lammps_id(frame, row));
    for (const auto* column : rates) write_words(file, column->empty() ? 0 : (*column)[row]);
    file.write("\n");
  }
}

}  // namespace carom::io
