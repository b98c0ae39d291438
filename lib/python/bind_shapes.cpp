#include "carom/ray.hpp"
#include "options.hpp"
#include "shapes.hpp"

namespace carom::python {
namespace {

bool solids_touch(py::handle a, py::handle b, py::handle given) {
  return std::visit([options = search_options_from(given)](
                        const auto& one, const auto& other) { return touch(one, other, options); },
                    solid_from(a), solid_from(b));
}

std::optional<std::size_t> axis_between(py::handle a, py::handle b, py::handle given) {
  return separating_axis(std::get<Box>(solid_from(a)), std::get<Box>(solid_from(b)),
                         search_options_from(given));
}

/// One hit, or none.
template <class Path>
Block hit_of(py::handle path, py::handle target) {
  const std::optional<Hit> hit = std::visit(
      [own = Borrowed<Path>(path).span().front()](const auto& solid) { return first_hit(own, solid); },
      solid_from(target));
  return block_of(hit ? std::vector{*hit} : std::vector<Hit>());
}

template <class Solid, Solid (*kAround)(const Column&, const Column&, const Column&)>
Block solid_around(const py::tuple& columns) {
  const BorrowedBalls points(columns);
  return without_gil([view = points.view()] { return numbers_of(kAround(view.x(), view.y(), view.z())); });
}

}  // namespace

void bind_shapes(py::module_& module) {
  module.def("touch", solids_touch);
  module.def("separating_axis", axis_between);
  module.def("first_ray_hit", hit_of<Ray>);
  module.def("first_sweep_hit", hit_of<Sweep>);
  module.def("bounding_box", solid_around<Box, bounding_box>);
  module.def("bounding_ball", solid_around<Sphere, bounding_ball>);
}

}  // namespace carom::python
