#include "io/formats/frame_loads.hpp"
#include "io/formats/frame_title.hpp"
#include "io/formats/frame_writers.hpp"
#include "io/formats/vtk_file.hpp"

namespace carom::io {

void write_vtk(OutputFile& file, const FrameView& frame) {
  const Balls& balls = frame.balls;
  const auto is_array = [&](Quantity quantity) {
    return !is_geometry(quantity) && !array_of(quantity, balls, "velocity").name.empty();
  };
  int arrays = frame.loads != nullptr ? 4 : 1;
  for_each_column(balls, [&](Quantity quantity, const auto&) { arrays += is_array(quantity) ? 1 : 0; });

  VtkFile vtk(file, FrameTitle{frame.step, frame.time}.text());
  vtk.unstructured_grid(balls.size(), [&](std::size_t row) { return std::array{center_of(balls, row)}; });
  vtk.begin_data(
      "POINT_DATA", balls.size(), "radius", [&](std::size_t row) { return balls.radius[row]; }, arrays);
  vtk.labels("id", [&](std::size_t row) { return id_of(balls, row); });
  for_each_column(balls, [&](Quantity quantity, const auto& column) {
    if (!is_array(quantity)) return;
    const auto [name, width] = array_of(quantity, balls, "velocity");
    if (quantity == Quantity::clump)
      return vtk.labels(name, [&](std::size_t row) { return balls.clump[row]; });
    if (width == 1) return vtk.array(name, [&](std::size_t row) { return column[row]; });
    vtk.array(name, [&](std::size_t row) {
      return quantity == Quantity::vx ? Vec3{balls.vx[row], balls.vy[row], balls.vz[row]}
                                      : Vec3{balls.wx[row], balls.wy[row], balls.wz[row]};
    });
  });
  if (frame.loads == nullptr) return;
  const std::vector<BallLoad>& loads = frame.loads->balls;
  vtk.array("stress", [&](std::size_t row) { return loads[row].stress; });
  vtk.array("pressure", [&](std::size_t row) { return loads[row].pressure; });
  vtk.array("coordination", [&](std::size_t row) { return loads[row].coordination; });
}

}  // namespace carom::io
