#include "io/results/load_writers.hpp"

#include "geometry/vec3_math.hpp"
#include "io/formats/frame_loads.hpp"
#include "io/formats/frame_title.hpp"
#include "io/formats/vtk_file.hpp"
#include "io/formats/vtk_series.hpp"

namespace carom::io {
namespace {

double tangential_force(const ContactLine& line) {
  return length(line.contact.force + line.normal_force * line.contact.normal);
}

/// A tube takes its width from the data of its points.
template <class Line, class Force>
VtkFile begin_lines(OutputFile& file, const FrameView& frame, const std::vector<Line>& lines,
                    const Force& force, int more_arrays) {
  VtkFile vtk(file, FrameTitle{frame.step, frame.time}.text());
  vtk.unstructured_grid(lines.size(), [&](std::size_t k) { return lines[k].ends; });
  vtk.begin_data("POINT_DATA", 2 * lines.size(), "force", [&](std::size_t k) { return force(k / 2); }, 0);
  vtk.begin_data("CELL_DATA", lines.size(), "force", force, more_arrays);
  return vtk;
}

void write_vtk_contacts(OutputFile& file, const FrameView& frame) {
  const std::vector<ContactLine>& lines = frame.loads->contacts;
  VtkFile vtk =
      begin_lines(file, frame, lines, [&](std::size_t k) { return length(lines[k].contact.force); }, 6);
  vtk.array("normal_force", [&](std::size_t k) { return lines[k].normal_force; });
  vtk.array("tangential_force", [&](std::size_t k) { return tangential_force(lines[k]); });
  vtk.array("depth", [&](std::size_t k) { return lines[k].contact.depth; });
  vtk.labels("a", [&](std::size_t k) { return lines[k].contact.key.a; });
  vtk.labels("b", [&](std::size_t k) { return lines[k].contact.key.b; });
  vtk.array("with_wall",
            [&](std::size_t k) { return static_cast<std::uint8_t>(lines[k].contact.key.with_wall); });
}

void write_vtk_bonds(OutputFile& file, const FrameView& frame) {
  const std::vector<BondLine>& lines = frame.loads->bonds;
  VtkFile vtk =
      begin_lines(file, frame, lines, [&](std::size_t k) { return length(lines[k].bond.force); }, 5);
  vtk.array("tensile_stress", [&](std::size_t k) { return lines[k].bond.tensile_stress; });
  vtk.array("shear_stress", [&](std::size_t k) { return lines[k].bond.shear_stress; });
  vtk.labels("a", [&](std::size_t k) { return lines[k].bond.a; });
  vtk.labels("b", [&](std::size_t k) { return lines[k].bond.b; });
  vtk.labels("kind", [&](std::size_t k) { return lines[k].bond.kind; });
}

VtkFile write_facets(OutputFile& file, const FrameView& frame, VtkFile::Encoding encoding) {
  const std::vector<WallFacet>& facets = frame.loads->facets;
  VtkFile vtk(file, FrameTitle{frame.step, frame.time}.text(), encoding);
  vtk.unstructured_grid(facets.size(), [&](std::size_t k) { return facets[k].corners; });
  vtk.begin_data(
      "CELL_DATA", facets.size(), "pressure", [&](std::size_t k) { return facets[k].pressure; }, 2);
  vtk.array("force", [&](std::size_t k) { return facets[k].force; });
  vtk.array("wall", [&](std::size_t k) { return facets[k].wall; });
  return vtk;
}

void write_vtk_walls(OutputFile& file, const FrameView& frame) {
  write_facets(file, frame, VtkFile::Encoding::binary);
}

/// OVITO reads only text, and of a mesh's data only its colors. They go from glass to red at the frame's
/// most.
void write_ovito_walls(OutputFile& file, const FrameView& frame) {
  const std::vector<WallFacet>& facets = frame.loads->facets;
  double most = 0;
  for (const WallFacet& facet : facets) most = std::max(most, facet.pressure);
  VtkFile vtk = write_facets(file, frame, VtkFile::Encoding::text);
  vtk.line("COLOR_SCALARS color 4");
  vtk.rows(facets.size(), [&](std::size_t k) {
    const auto share = static_cast<float>(facets[k].pressure > 0 ? std::sqrt(facets[k].pressure / most) : 0);
    return std::array{0.7F + 0.2F * share, 0.75F - 0.65F * share, 0.8F - 0.75F * share, 0.25F + 0.7F * share};
  });
}

/// OVITO knows the first three columns by their names. A bond needs two balls, so walls are left out.
void write_ovito_contacts(OutputFile& file, const FrameView& frame) {
  auto pairs = frame.loads->contacts |
               std::views::filter([](const ContactLine& line) { return !line.contact.key.with_wall; });
  double sum = 0;
  std::size_t count = 0;
  for (const ContactLine& line : pairs)
    std::tie(sum, count) = std::pair(sum + length(line.contact.force), count + 1);
  write_dump_head(file, frame, "ENTRIES", count);
  file.write(" batom1 batom2 width force normal_force tangential_force\n");
  for (const ContactLine& line : pairs) {
    const double force = length(line.contact.force);
    write_digits(file, line.contact.key.a);
    write_words(file, line.contact.key.b,
                2 * line.radius * chain_radius(sum > 0 ? force * static_cast<double>(count) / sum : 0), force,
                line.normal_force, tangential_force(line));
    file.write("\n");
  }
}

void write_ovito_bonds(OutputFile& file, const FrameView& frame) {
  write_dump_head(file, frame, "ENTRIES", frame.loads->bonds.size());
  file.write(" batom1 batom2 width btype force tensile_stress shear_stress\n");
  for (const auto& [bond, ends, radius] : frame.loads->bonds) {
    write_digits(file, bond.a);
    write_words(file, bond.b, 2 * radius * kBondRadius, bond.kind + 1, length(bond.force),
                bond.tensile_stress, bond.shear_stress);
    file.write("\n");
  }
}

std::vector<LoadSeries> needed(const std::array<LoadSeries, 4>& all, LoadKinds kinds) {
  const auto& [balls, contacts, bonds, facets] = all;
  std::vector series{balls, contacts};
  // One that an earlier run has left is written too, so that it shows nothing of that run.
  const auto is_left = [](const LoadSeries& one) {
    std::error_code missing;
    return std::filesystem::exists(one.path.extension() == ".vtk" ? VtkSeries::index_of(one.path) : one.path,
                                   missing);
  };
  if (kinds.has_bonds || is_left(bonds)) series.push_back(bonds);
  if (kinds.has_walls || is_left(facets)) series.push_back(facets);
  return series;
}

}  // namespace

std::vector<LoadSeries> series_for_paraview(const std::filesystem::path& folder, LoadKinds kinds) {
  return needed({{{folder / "balls.vtk", write_vtk},
                  {folder / "contacts.vtk", write_vtk_contacts},
                  {folder / "bonds.vtk", write_vtk_bonds},
                  {folder / "walls.vtk", write_vtk_walls}}},
                kinds);
}

std::vector<LoadSeries> series_for_ovito(const std::filesystem::path& folder, LoadKinds kinds) {
  return needed({{{folder / "balls.dump", write_lammps_dump},
                  {folder / "contacts.dump", write_ovito_contacts},
                  {folder / "bonds.dump", write_ovito_bonds},
                  {folder / "walls_mesh.vtk", write_ovito_walls}}},
                kinds);
}

}  // namespace carom::io
