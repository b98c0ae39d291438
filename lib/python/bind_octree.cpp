#include "arrays.hpp"
#include "carom/octree.hpp"

namespace carom::python {
namespace {

Octree make_tree(const py::tuple& columns, const py::buffer& ids, double margin, bool strict, int threads) {
  const BorrowedBalls balls(columns);
  const Borrowed<Id> names(ids);
  return without_gil([&] {
    return Octree(balls.view(), names.span(), {.strict = strict, .margin = margin, .threads = threads});
  });
}

template <class Shape>
py::tuple overlapping(const Octree& tree, const py::buffer& rows) {
  return answer_all<Shape>(rows, [&](auto shapes) { return tree.overlapping(shapes); });
}

py::tuple nearest(const Octree& tree, const py::buffer& rows, std::size_t count, bool to_center) {
  const DistanceTo to = to_center ? DistanceTo::center : DistanceTo::surface;
  return answer_all<Vec3>(rows, [&](auto points) { return tree.nearest(points, count, to); });
}

}  // namespace

void bind_octree(py::module_& module) {
  py::class_<Octree>(module, "Octree")
      .def(py::init(&make_tree))
      .def("insert", [](Octree& tree, Id id, double x, double y, double z,
                        double radius) { tree.insert(id, {{x, y, z}, radius}); })
      .def("move", [](Octree& tree, Id id, double x, double y, double z) { tree.move(id, {x, y, z}); })
      .def("replace", [](Octree& tree, Id id, double x, double y, double z,
                         double radius) { tree.replace(id, {{x, y, z}, radius}); })
      .def("contains", &Octree::contains)
      .def("remove", py::overload_cast<Id>(&Octree::remove))
      .def("size", &Octree::size)
      .def("pairs", [](const Octree& tree) { return without_gil([&] { return block_of(tree.pairs()); }); })
      .def("overlapping_balls", overlapping<Sphere>)
      .def("overlapping_boxes", overlapping<Box>)
      .def("nearest", nearest)
      .def("all_ray_hits", all_hits<Octree, Ray>)
      .def("all_sweep_hits", all_hits<Octree, Sweep>)
      .def("first_ray_hits", first_hits<Octree, Ray>)
      .def("first_sweep_hits", first_hits<Octree, Sweep>);
}

}  // namespace carom::python
