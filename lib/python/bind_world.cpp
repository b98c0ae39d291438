#include <pybind11/stl.h>

#include "arrays.hpp"
#include "carom/generate.hpp"
#include "carom/io/checkpoint.hpp"
#include "carom/io/read.hpp"
#include "carom/io/scene.hpp"
#include "geometry/columns.hpp"
#include "io/settings.hpp"

namespace carom::python {
namespace {

py::dict columns_of(Balls balls) {
  py::dict columns;
  for_each_named_column(balls,
                        [&](const char* name, auto& column) { columns[name] = block_of(std::move(column)); });
  return columns;
}

Balls balls_from(const py::dict& columns) {
  Balls balls;
  for_each_named_column(balls, [&]<class T>(const char* name, std::vector<T>& column) {
    if (columns.contains(name)) column = Borrowed<T>(columns[name]).copy();
  });
  return balls;
}

/// `meshes` has the triangles of each wall that is one, in order.
WorldOptions world_options(const std::string& text, const py::list& meshes) {
  WorldOptions options = io::world_options_from(text);
  std::size_t next = 0;
  for (Wall& wall : options.walls) {
    if (auto* mesh = std::get_if<Mesh>(&wall.shape))
      mesh->triangles = Borrowed<Triangle>(meshes[next++]).copy();
  }
  return options;
}

py::tuple read_file(const std::string& path, std::optional<double> radius, const std::string& columns,
                    const std::string& format, std::optional<std::uint64_t> frame) {
  io::BallFile file =
      without_gil([&] { return io::read_balls(path, {false, radius, columns, format, frame}); });
  return py::make_tuple(columns_of(std::move(file.balls)), io::text_of(file.domain), file.step, file.time,
                        file.notes);
}

std::pair<World, std::optional<std::uint64_t>> start_scene(const std::string& path, int threads) {
  io::Scene scene = io::read_scene(path);
  scene.world.threads = threads;
  return {io::make_world(scene), scene.steps};
}

std::pair<World, std::optional<std::uint64_t>> resume_checkpoint(const std::string& path, int threads) {
  io::Checkpoint checkpoint = io::read_checkpoint(path);
  checkpoint.options.threads = threads;
  World world(checkpoint.options);
  world.restore(checkpoint.state);
  return {std::move(world), checkpoint.last_step};
}

/// The result of a member that returns a vector, as one block.
template <auto kMember>
Block block_from(World& world) {
  return without_gil([&] { return block_of((world.*kMember)()); });
}

}  // namespace

void bind_world(py::module_& module) {
  using Free = py::call_guard<py::gil_scoped_release>;
  module.def("read_balls", read_file);
  module.def(
      "read_mesh", [](const std::string& path) { return block_of(io::read_mesh(path).triangles); }, Free());
  module.def("generate", [](const std::string& name, std::size_t count, std::uint64_t seed) {
    return columns_of(without_gil([&] { return generate(name, count, seed); }));
  });
  module.def("start_scene", start_scene, Free());
  module.def("resume_checkpoint", resume_checkpoint, Free());
  py::class_<World>(module, "World")
      .def(py::init([](const std::string& options, const py::list& meshes) {
        return World(world_options(options, meshes));
      }))
      .def("add",
           [](World& world, const py::dict& columns) {
             return without_gil([&, balls = balls_from(columns)] { return block_of(world.add(balls)); });
           })
      .def(
          "fill",
          [](World& world, const std::string& fill) { return block_of(world.fill(io::fill_from(fill))); },
          Free())
      .def("remove", [](World& world, const py::buffer& ids) { world.remove(Borrowed<Id>(ids).span()); })
      .def("set_forces",
           [](World& world, const py::buffer& ids, const py::buffer& forces) {
             world.set_forces(Borrowed<Id>(ids).span(), Borrowed<Vec3>(forces).span());
           })
      .def("step", &World::step, Free())
      .def("advance", &World::advance, Free())
      .def("size", &World::size)
      .def("steps", &World::steps)
      .def("dt", [](const World& world) { return world.options().dt; })
      .def("digest", &World::digest, Free())
      .def("warnings", &World::warnings, Free())
      .def("balls", [](const World& world) { return columns_of(without_gil([&] { return world.balls(); })); })
      .def(
          "measure", [](const World& world) { return block_of(std::vector{world.measure()}); }, Free())
      .def("contacts", block_from<&World::contacts>)
      .def("wall_loads", block_from<&World::wall_loads>)
      .def("inflow", block_from<&World::inflow>)
      .def("outflow", block_from<&World::outflow>)
      .def(
          "save",
          [](const World& world, const std::string& path, std::optional<std::uint64_t> last_step) {
            io::write_checkpoint(path, world, last_step);
          },
          Free());
}

}  // namespace carom::python
