#include <fmt/format.h>

#include "io/formats/ball_columns.hpp"
#include "io/formats/cell.hpp"
#include "io/formats/frame_writers.hpp"

namespace carom::io {

// OVITO takes its types from whichever of type and species comes first, and ignores a cell with an edge of 0.
void write_xyz(OutputFile& file, const FrameView& frame) {
  const Balls& balls = frame.balls;
  const bool has_types = balls.type.size() == balls.size();
  file.write(fmt::format("{}\nstep={} time={} Properties={}species:S:1:id:I:1", balls.size(), frame.step,
                         frame.time, has_types ? "type:I:1:" : ""));
  for_each_column(balls, [&](Quantity quantity, const auto&) {
    const auto [name, width] = array_of(quantity, balls, "velo");
    if (!name.empty() && quantity != Quantity::type)
      file.write(fmt::format(":{}:{}:{}", name, is_whole(quantity) ? 'I' : 'R', width));
  });
  if (frame.domain.period != Vec3{}) {
    const EnclosingCell cell(balls, frame.domain);
    const auto flag = [&](std::size_t axis) { return cell.periodic[axis] ? 'T' : 'F'; };
    file.write(fmt::format(R"( Lattice="{} {} {}" Origin="{}" pbc="{} {} {}")", words_of(cell.edges[0]),
                           words_of(cell.edges[1]), words_of(cell.edges[2]), words_of(cell.origin), flag(0),
                           flag(1), flag(2)));
  }
  file.write("\n");
  for (std::size_t row = 0; row < balls.size(); ++row) {
    if (has_types) write_digits(file, balls.type[row]);
    file.write(has_types ? " X " : "X ");
    write_digits(file, id_of(balls, row));
    for_each_column(balls, [&](Quantity quantity, const auto& column) {
      if (quantity == Quantity::type) return;
      file.write(" ");
      write_digits(file, column[row]);
    });
    file.write("\n");
  }
}

}  // namespace carom::io
