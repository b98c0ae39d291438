#include "carom/error.hpp"
#include "carom/io/write.hpp"
#include "geometry/vec3_math.hpp"
#include "io/formats/vtk_file.hpp"
#include "io/formats/writable.hpp"
#include "io/stream/text.hpp"
#include "parallel/float_mode.hpp"

namespace carom::io {
namespace {

void write_field_csv(OutputFile& file, const FieldValues& field) {
  file.write("x,y,z,density,packing_fraction,vx,vy,vz,granular_temperature");
  for (std::size_t k = 0; k < 9; ++k) file.write(fmt::format(",stress_{}{}", "xyz"[k / 3], "xyz"[k % 3]));
  for (const auto& [center, density, packing_fraction, velocity, temperature, stress] : field.values) {
    file.write(fmt::format("\n{},{},{},{},{},{},{},{},{}", center.x, center.y, center.z, density,
                           packing_fraction, velocity.x, velocity.y, velocity.z, temperature));
    for (const auto [x, y, z] : stress) file.write(fmt::format(",{},{},{}", x, y, z));
  }
  file.write("\n");
}

void write_field_vtk(OutputFile& file, const FieldValues& field) {
  Vec3 corners;
  Vec3 spacing;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double width = (field.box.max[axis] - field.box.min[axis]) / field.bins[axis];
    // The box of a flat scene may have no thickness.
    corners[axis] = width > 0 ? field.bins[axis] + 1 : 1;
    spacing[axis] = width > 0 ? width : 1;
  }
  VtkFile vtk(file, fmt::format("A field of carom's, from {} samples", field.samples));
  vtk.line(fmt::format("DATASET STRUCTURED_POINTS\nDIMENSIONS {}\nORIGIN {}\nSPACING {}", words_of(corners),
                       words_of(field.box.min), words_of(spacing)));
  const std::vector<FieldBin>& bins = field.values;
  vtk.begin_data("CELL_DATA", bins.size(), "density", [&](std::size_t k) { return bins[k].density; }, 4);
  vtk.array("packing_fraction", [&](std::size_t k) { return bins[k].packing_fraction; });
  vtk.array("velocity", [&](std::size_t k) { return bins[k].velocity; });
  vtk.array("granular_temperature", [&](std::size_t k) { return bins[k].granular_temperature; });
  vtk.array("stress", [&](std::size_t k) { return bins[k].stress; });
}

}  // namespace

void write_field(const std::filesystem::path& path, const FieldValues& field) {
  const parallel::StandardFloatMode float_mode;
  check_extension(path, Content::field);
  if (static_cast<double>(field.bins[0]) * field.bins[1] * field.bins[2] !=
      static_cast<double>(field.values.size()))
    throw Error("the field does not have one value for each bin");
  OutputFile file(path);
  lowered(path.extension().string()) == ".vtk" ? write_field_vtk(file, field) : write_field_csv(file, field);
  file.commit();
}

}  // namespace carom::io
