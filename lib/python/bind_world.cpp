#include <pybind11/stl.h>

#include "arrays.hpp"
#include "carom/io/checkpoint.hpp"
#include "carom/io/scene.hpp"
#include "options.hpp"

namespace carom::python {
namespace {

/// A world, the step that it was to stop at, and the notes of its reader.
using Opened = std::tuple<World, std::optional<std::uint64_t>, std::vector<std::string>>;

Opened start_scene(const std::string& path, const io::Overrides& overrides, int threads, bool record_events) {
  io::Scene scene = io::read_scene(path, overrides);
  scene.options.threads = threads;
  scene.options.record_events = record_events;
  return {io::make_world(scene), scene.last_step, scene.notes};
}

Opened resume_checkpoint(const std::string& path, int threads) {
  io::Resumed resumed = io::resume(path, threads);
  return {std::move(resumed.world), resumed.last_step, resumed.notes};
}

Block box_planes(const py::buffer& box) {
  std::vector<Plane> planes;
  for (const Wall& wall : box_walls(Borrowed<Box>(box).span().front()))
    planes.push_back(std::get<Plane>(wall.shape));
  return block_of(std::move(planes));
}

py::tuple stats_of(const World& world) {
  const WorldStats& stats = world.stats();
  return py::make_tuple(stats.integrate_seconds, stats.search_seconds, stats.contact_seconds, stats.rebuilds,
                        stats.candidates, stats.skin, stats.divided_steps, stats.step_parts,
                        stats.other_seconds, stats.threads, stats.busy_seconds, stats.idle_seconds,
                        stats.serial_seconds);
}

double suggest_step(const py::dict& columns, py::handle given, const py::list& given_fills) {
  std::vector<Fill> fills;
  for (const py::handle fill : given_fills) fills.push_back(fill_from(fill));
  return without_gil([&, balls = balls_from(columns), options = world_options_from(given)] {
    return suggest_dt(balls, options, fills);
  });
}

Block measure_in(const World& world, const std::optional<py::buffer>& box) {
  const auto region = box ? std::optional(Borrowed<Box>(*box).span().front()) : std::nullopt;
  return without_gil([&] { return block_of(std::vector{world.measure(region)}); });
}

std::uint64_t make_bonds(World& world, std::size_t kind, const std::optional<py::buffer>& pairs) {
  const std::optional<Borrowed<std::array<Id, 2>>> listed(pairs);
  return without_gil([&] { return listed ? world.bond(kind, listed->span()) : world.bond(kind); });
}

/// The result of a member that returns a vector, as one block.
template <auto kMember>
Block block_from(World& world) {
  return without_gil([&] { return block_of((world.*kMember)()); });
}

template <void (World::*kSetter)(std::span<const Id>, const Vec3Rows&)>
void set_rows(World& world, const py::buffer& ids, const py::buffer& vectors) {
  (world.*kSetter)(Borrowed<Id>(ids).span(), Borrowed<Vec3>(vectors).span());
}

}  // namespace

void bind_world(py::module_& module) {
  module.def("box_planes", box_planes);
  module.def("suggest_dt", suggest_step);
  module.def("start_scene", start_scene, WithoutGil());
  module.def("resume_checkpoint", resume_checkpoint, WithoutGil());
  py::class_<World>(module, "World")
      .def(py::init([](py::handle options) { return World(world_options_from(options)); }))
      .def("add",
           [](World& world, const py::dict& columns) {
             return without_gil([&, balls = balls_from(columns)] { return block_of(world.add(balls)); });
           })
      .def("fill",
           [](World& world, py::handle given) {
             return without_gil([&, fill = fill_from(given)] { return block_of(world.fill(fill)); });
           })
      .def("remove", [](World& world, const py::buffer& ids) { world.remove(Borrowed<Id>(ids).span()); })
      .def("set_force", set_rows<&World::set_force>)
      .def("set_torque", set_rows<&World::set_torque>)
      .def("set_center", set_rows<&World::set_center>)
      .def("set_velocity", set_rows<&World::set_velocity>)
      .def("set_spin", set_rows<&World::set_spin>)
      .def("set_options",
           [](World& world, const py::dict& changes) {
             WorldOptions options = world.options();
             change_options(changes, options);
             without_gil([&] { world.set_options(options); });
           })
      .def("add_wall", [](World& world, py::handle wall) { return world.add_wall(wall_from(wall)); })
      .def("set_wall",
           [](World& world, std::size_t number, py::handle wall) { world.set_wall(number, wall_from(wall)); })
      .def("move_wall", [](World& world, std::size_t number,
                           py::handle pose) { world.move_wall(number, wall_pose_from(pose)); })
      .def("remove_wall", &World::remove_wall)
      .def("wall_poses", block_from<&World::wall_poses>)
      .def("run_stage", &World::run_stage, WithoutGil())
      .def("stage", &World::stage)
      .def("stage_count", [](const World& world) { return world.options().stages.size(); })
      .def("step", &World::step, WithoutGil())
      .def("advance", &World::advance, WithoutGil())
      .def("size", &World::size)
      .def("steps", &World::steps)
      .def("time", &World::time)
      .def("dt", [](const World& world) { return world.options().dt; })
      .def("domain", [](const World& world) { return fields_of(world.options().domain); })
      .def("digest", &World::digest, WithoutGil())
      .def("stats", stats_of)
      .def("warnings", &World::warnings, WithoutGil())
      .def("balls", [](const World& world) { return columns_of(without_gil([&] { return world.balls(); })); })
      .def("clumps", block_from<&World::clumps>)
      .def("measure", measure_in)
      .def("contact_count", &World::contact_count, WithoutGil())
      .def("take_events", block_from<&World::take_events>)
      .def("take_breaks", block_from<&World::take_breaks>)
      .def("bonds", block_from<&World::bonds>)
      .def("bond_count", &World::bond_count, WithoutGil())
      .def("bond", make_bonds)
      .def("contacts", block_from<&World::contacts>)
      .def("wall_loads", block_from<&World::wall_loads>)
      .def("mean_wall_loads", block_from<&World::mean_wall_loads>)
      .def("restart_averages", &World::restart_averages)
      .def("peak_overlap", &World::peak_overlap, WithoutGil())
      .def("pour_tallies", block_from<&World::pour_tallies>)
      .def("outlet_tallies", block_from<&World::outlet_tallies>)
      .def(
          "save",
          [](const World& world, const std::string& path, std::optional<std::uint64_t> last_step) {
            io::write_checkpoint(path, world, last_step);
          },
          WithoutGil());
}

}  // namespace carom::python
