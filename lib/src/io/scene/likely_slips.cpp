#include "io/scene/likely_slips.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "dynamics/staging/stage_changes.hpp"
#include "geometry/mass.hpp"
#include "insertion/grain_supply.hpp"
#include "io/scene/read_stages.hpp"

namespace carom::io {
namespace {

using Notes = std::vector<std::string>;

std::vector<Grains> supplies_of(const Scene& scene) {
  std::vector<Grains> supplies;
  for (const Fill& fill : all_fills(scene)) supplies.push_back(fill.grains);
  for (const Pour& pour : dynamics::last_options(scene.options).pours) supplies.push_back(pour.grains);
  return supplies;
}

std::set<std::uint32_t> types_of_balls(const Scene& scene) {
  std::set<std::uint32_t> types(scene.balls.type.begin(), scene.balls.type.end());
  if (scene.balls.size() > 0 && types.empty()) types.insert(1);
  for (const Grains& grains : supplies_of(scene)) types.insert(grains.type);
  return types;
}

template <class Measurement>
void note_missing_types(const std::vector<Measurement>& measurements, const char* kind, const Scene& scene,
                        Notes& notes) {
  if (measurements.empty()) return;
  const std::set<std::uint32_t> present = types_of_balls(scene);
  for (std::size_t number = 0; number < measurements.size(); ++number) {
    for (const std::uint32_t type : measurements[number].types) {
      if (!present.contains(type))
        notes.push_back(fmt::format("{} {} measures type {}, which no ball has", kind, number, type));
    }
  }
}

void note_unused_materials(const Scene& scene, Notes& notes) {
  if (scene.options.materials.size() < 2) return;
  std::set<std::uint32_t> used = types_of_balls(scene);
  for (const Wall& wall : dynamics::last_options(scene.options).walls) used.insert(wall.type);
  for (const Material& material : scene.options.materials) {
    if (!used.contains(material.type))
      notes.push_back(
          fmt::format("no ball or wall has type = {}, so that material is not used", material.type));
  }
}

void note_bridges_and_bonds(const Scene& scene, Notes& notes) {
  const WorldOptions& options = scene.options;
  if (options.materials.empty() && options.bonds.empty()) return;
  const double radius = largest_radius(scene);
  double volume = 0;
  for (const Material& material : options.materials) volume = std::max(volume, material.bridge_volume);
  for (const MaterialPair& pair : options.material_pairs) volume = std::max(volume, pair.bridge_volume);
  if (volume > ball_mass(radius))
    notes.push_back(fmt::format(
        "a bridge_volume of {} is more than the largest ball's; it is a volume, and no share", volume));
  for (std::size_t kind = 0; kind < options.bonds.size(); ++kind) {
    const Bonds& bonds = options.bonds[kind];
    if (bonds.gap > 2 * radius && bonds.pairs.empty())
      notes.push_back(fmt::format(
          "bonds {} have a gap of {}, so they pass through other balls; it is a length, and no share", kind,
          bonds.gap));
    if (scene.last_step && bonds.start > 0 &&
        bonds.start >= options.dt * static_cast<double>(*scene.last_step))
      notes.push_back(fmt::format("bonds {} start at {}, when the scene has ended", kind, bonds.start));
  }
}

}  // namespace

double largest_radius(const Scene& scene) {
  double radius = scene.balls.size() > 0 ? std::ranges::max(scene.balls.radius) : 0;
  for (const Grains& grains : supplies_of(scene))
    radius = std::max(radius, insertion::GrainSupply(grains, "").sizes().greatest_radius());
  return radius;
}

Notes likely_slips(const Scene& scene) {
  Notes notes;
  note_unused_materials(scene, notes);
  note_bridges_and_bonds(scene, notes);
  note_missing_types(scene.options.probes, "probe", scene, notes);
  note_missing_types(scene.options.fields, "field", scene, notes);
  if (scene.options.fluid.density > 1 && std::ranges::count(supplies_of(scene), 1, &Grains::density) > 0)
    notes.emplace_back("some grains have the default density of 1, and so float in the fluid");
  return notes;
}

}  // namespace carom::io
