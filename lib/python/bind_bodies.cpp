#include "options.hpp"
#include "shapes.hpp"

namespace carom::python {
namespace {

Pose pose_from(py::handle numbers) { return Borrowed<Pose>(numbers).span().front(); }

void insert_body(Bodies& bodies, Id id, const py::list& solids, py::handle pose) {
  std::vector<Part> parts;
  for (const py::handle solid : solids) parts.push_back(solid_from(solid));
  bodies.insert(id, std::move(parts), pose_from(pose));
}

std::vector<Block> parts_of(const Bodies& bodies, Id id) {
  std::vector<Block> parts;
  for (const Part& part : bodies.parts(id)) parts.push_back(numbers_of(part));
  return parts;
}

}  // namespace

void bind_bodies(py::module_& module) {
  py::class_<Bodies>(module, "Bodies")
      .def(py::init([](py::handle options) { return Bodies(search_options_from(options)); }))
      .def("insert", insert_body)
      .def("move", [](Bodies& bodies, Id id, py::handle pose) { bodies.move(id, pose_from(pose)); })
      .def("remove", py::overload_cast<Id>(&Bodies::remove))
      .def("size", &Bodies::size)
      .def("contains", &Bodies::contains)
      .def("parts", parts_of)
      .def("pose", [](const Bodies& bodies, Id id) { return block_of(std::vector{bodies.pose(id)}); })
      .def("hull", [](const Bodies& bodies, Id id) { return numbers_of(bodies.hull(id)); })
      .def("pairs", [](Bodies& bodies) { return without_gil([&] { return block_of(bodies.pairs()); }); })
      .def("all_ray_hits", all_hits<Bodies, Ray>)
      .def("all_sweep_hits", all_hits<Bodies, Sweep>)
      .def("first_ray_hits", first_hits<Bodies, Ray>)
      .def("first_sweep_hits", first_hits<Bodies, Sweep>);
}

}  // namespace carom::python
