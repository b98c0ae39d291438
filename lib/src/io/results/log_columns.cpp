#include "io/results/log_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "dynamics/step/engine.hpp"
#include "parallel/float_mode.hpp"
#include "walls/wall_changes.hpp"

namespace carom::io {
namespace {

using LogColumns = std::vector<ProbeValue>;

/// What a run has once all its stages have begun, so that its log has the same columns throughout.
struct Inventory {
  explicit Inventory(const WorldOptions& options)
      : walls(options.walls.size()),
        pours(options.pours.size()),
        outlets(options.outlets.size()),
        has_bonds(!options.bonds.empty()),
        has_cell(options.domain.period != Vec3{} && !options.stages.empty()) {
    for (const Stage& stage : options.stages) {
      walls += std::ranges::count_if(stage.walls, walls::has_shape);
      pours += stage.pours.size();
      outlets += stage.outlets.size();
      has_bonds = has_bonds || !stage.bonds.empty();
    }
  }

  std::size_t walls, pours, outlets;
  bool has_bonds, has_cell;
};

void add_walls(const World& world, std::size_t count, LogColumns& columns) {
  const dynamics::Walls& walls = dynamics::Engine::of(world).snapshot().walls;
  const std::vector<WallLoad> loads = world.mean_wall_loads();
  for (std::size_t wall = 0; wall < count; ++wall) {
    const bool is_there = wall < loads.size();
    const auto add = [&](const char* name, Vec3 vector) {
      for (std::size_t axis = 0; axis < 3; ++axis)
        columns.push_back({fmt::format("wall{}_{}_{}", wall, name, "xyz"[axis]), vector[axis]});
    };
    add("force", is_there ? loads[wall].force : Vec3{});
    add("torque", is_there ? loads[wall].torque : Vec3{});
    if (!walls.are_steady() || !world.options().stages.empty())
      add("shift", is_there ? walls.all()[wall].shift() : Vec3{});
  }
}

void add_flows(const char* name, std::vector<Tally> tallies, std::size_t count, LogColumns& columns) {
  tallies.resize(count);
  for (std::size_t k = 0; k < count; ++k) {
    columns.push_back({fmt::format("{}{}_balls", name, k), tallies[k].balls});
    columns.push_back({fmt::format("{}{}_mass", name, k), tallies[k].mass});
  }
}

void add_probes(const World& world, LogColumns& columns) {
  if (world.options().probes.empty()) return;
  std::set<std::string> names;
  for (const ProbeValue& column : columns) names.insert(column.name);
  for (ProbeValue& column : world.probes()) {
    if (!names.insert(column.name).second)
      throw Error("the log would have two columns named " + column.name + "; give the probe another name");
    columns.push_back(std::move(column));
  }
}

}  // namespace

std::vector<ProbeValue> log_columns(const World& world) {
  const parallel::StandardFloatMode float_mode;
  const Measures measures = world.measure();
  const auto if_volume = [&](double value) {
    return measures.volume > 0 ? std::optional(value) : std::nullopt;
  };
  LogColumns columns{{"step", world.steps()},
                     {"balls", world.size()},
                     {"contacts", world.contact_count()},
                     {"time", world.time()},
                     {"kinetic_energy", measures.kinetic_energy},
                     {"rotational_energy", measures.rotational_energy},
                     {"gravitational_energy", measures.gravitational_energy},
                     {"elastic_energy", measures.elastic_energy},
                     {"coordination_number", measures.coordination_number},
                     {"packing_fraction", if_volume(measures.packing_fraction)}};
  for (std::size_t axis = 0; axis < 3; ++axis)
    columns.push_back({fmt::format("momentum_{}", "xyz"[axis]), measures.momentum[axis]});
  for (std::size_t k = 0; k < 9; ++k)
    columns.push_back(
        {fmt::format("stress_{}{}", "xyz"[k / 3], "xyz"[k % 3]), if_volume(measures.stress[k / 3][k % 3])});

  const Inventory inventory(world.options());
  add_walls(world, inventory.walls, columns);
  add_flows("pour", world.pour_tallies(), inventory.pours, columns);
  add_flows("outlet", world.outlet_tallies(), inventory.outlets, columns);
  if (inventory.has_cell || dynamics::Engine::of(world).state().cell) {
    const Domain& cell = world.options().domain;
    for (std::size_t axis = 0; axis < 3; ++axis)
      columns.push_back({fmt::format("period_{}", "xyz"[axis]), cell.period[axis]});
    columns.insert(columns.end(), {{"tilt_xy", cell.xy}, {"tilt_xz", cell.xz}, {"tilt_yz", cell.yz}});
  }
  if (inventory.has_bonds) columns.push_back({"bonds", world.bond_count()});
  if (!world.options().stages.empty())
    columns.push_back(
        {"stage", std::max<std::size_t>(dynamics::Engine::of(world).state().stages.starts.size(), 1) - 1});
  add_probes(world, columns);
  columns.push_back({"deepest_overlap", measures.deepest_overlap});
  return columns;
}

}  // namespace carom::io
