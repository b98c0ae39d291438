#include "arrays.hpp"
#include "carom/bvh.hpp"
#include "carom/octree.hpp"
#include "options.hpp"

namespace carom::python {
namespace {

Octree make_octree(const py::tuple& columns, const py::buffer& ids, double margin, bool strict, int threads) {
  const BorrowedBalls balls(columns);
  const Borrowed<Id> names(ids);
  return without_gil([&] {
    return Octree(balls.view(), names.span(), {.strict = strict, .margin = margin, .threads = threads});
  });
}

/// Calls `use` with the shapes: the columns of balls or of boxes, or one array of triangles.
template <class Use>
auto with_shapes(const py::tuple& arrays, const Use& use) {
  const auto use_alone = [&](const auto& shapes) { return without_gil([&] { return use(shapes); }); };
  if (arrays.size() == 1) return use_alone(Borrowed<Triangle>(arrays[0]).span());
  return arrays.size() == 4 ? use_alone(BorrowedBalls(arrays).view())
                            : use_alone(BorrowedView<BoxView>(arrays).view());
}

Bvh make_bvh(const py::tuple& arrays, const py::buffer& ids, py::handle options) {
  const SearchOptions search = search_options_from(options);
  const Borrowed<Id> names(ids);
  return with_shapes(arrays, [&](const auto& shapes) {
    return Bvh(shapes, names.span(),
               {search.strict, search.margin, search.domain, search.threads, search.max_pairs});
  });
}

template <class Tree, class Shape>
py::tuple overlapping(const Tree& tree, const py::buffer& rows) {
  return answer_all<Shape>(rows, [&](auto shapes) { return tree.overlapping(shapes); });
}

template <class Tree>
py::tuple nearest(const Tree& tree, const py::buffer& rows, std::size_t count, bool to_center,
                  double within) {
  const DistanceTo to = to_center ? DistanceTo::center : DistanceTo::surface;
  return answer_all<Vec3>(rows, [&](auto points) { return tree.nearest(points, count, to, within); });
}

template <class Tree, class Path>
Block any_hits(const Tree& tree, const py::buffer& rows) {
  const Borrowed<Path> paths(rows);
  const std::vector<bool> hits = without_gil([&] { return tree.any_hit(paths.span()); });
  return block_of(std::vector<std::uint8_t>(hits.begin(), hits.end()));
}

template <class Tree>
py::class_<Tree> class_with_queries(py::module_& module, const char* name) {
  return py::class_<Tree>(module, name)
      .def("size", &Tree::size)
      .def("overlapping_balls", overlapping<Tree, Sphere>)
      .def("overlapping_boxes", overlapping<Tree, Box>)
      .def("nearest", nearest<Tree>)
      .def("all_ray_hits", all_hits<Tree, Ray>)
      .def("all_sweep_hits", all_hits<Tree, Sweep>)
      .def("any_ray_hits", any_hits<Tree, Ray>)
      .def("any_sweep_hits", any_hits<Tree, Sweep>)
      .def("first_ray_hits", first_hits<Tree, Ray>)
      .def("first_sweep_hits", first_hits<Tree, Sweep>);
}

}  // namespace

void bind_trees(py::module_& module) {
  class_with_queries<Bvh>(module, "Bvh")
      .def(py::init(&make_bvh))
      .def("refit", [](Bvh& tree, const py::tuple& arrays) {
        return with_shapes(arrays, [&](const auto& shapes) { return tree.refit(shapes); });
      });
  class_with_queries<Octree>(module, "Octree")
      .def(py::init(&make_octree))
      .def("insert", [](Octree& tree, Id id, double x, double y, double z,
                        double radius) { tree.insert(id, {{x, y, z}, radius}); })
      .def("move", [](Octree& tree, Id id, double x, double y, double z) { tree.move(id, {x, y, z}); })
      .def("replace", [](Octree& tree, Id id, double x, double y, double z,
                         double radius) { tree.replace(id, {{x, y, z}, radius}); })
      .def("contains", &Octree::contains)
      .def("remove", py::overload_cast<Id>(&Octree::remove))
      .def("pairs", [](const Octree& tree) { return without_gil([&] { return block_of(tree.pairs()); }); });
}

}  // namespace carom::python
