#include <pybind11/stl.h>

#include <optional>

#include "arrays.hpp"
#include "carom/contacts.hpp"
#include "carom/detector.hpp"
#include "carom/impacts.hpp"
#include "carom/neighbor_list.hpp"
#include "options.hpp"

namespace carom::python {
namespace {

/// Calls `within` with one set, or `between` with two.
template <class Within, class Between>
auto with_sets(const py::tuple& first, const std::optional<py::tuple>& second, const Within& within,
               const Between& between) {
  const BorrowedBalls one(first);
  const std::optional<BorrowedBalls> other(second);
  return without_gil([&] { return other ? between(one.view(), other->view()) : within(one.view()); });
}

template <class T>
Block copy_of(std::span<const T> values) {
  return block_of(std::vector(values.begin(), values.end()));
}

Block pairs_once(py::handle given, const py::tuple& first, const std::optional<py::tuple>& second) {
  const SearchOptions options = search_options_from(given);
  return block_of(with_sets(
      first, second, [&](const auto& balls) { return find_pairs(balls, options); },
      [&](const auto& one, const auto& other) { return find_pairs_between(one, other, options); }));
}

Block pairs_again(Detector& detector, const py::tuple& first, const std::optional<py::tuple>& second) {
  return with_sets(
      first, second, [&](const auto& balls) { return copy_of(detector.pairs(balls)); },
      [&](const auto& one, const auto& other) { return copy_of(detector.pairs_between(one, other)); });
}

std::uint64_t count_pairs(Detector& detector, const py::tuple& first,
                          const std::optional<py::tuple>& second) {
  return with_sets(
      first, second, [&](const auto& balls) { return detector.count(balls); },
      [&](const auto& one, const auto& other) { return detector.count_between(one, other); });
}

py::tuple measure_pairs(py::handle given, const py::tuple& first, const std::optional<py::tuple>& second,
                        const py::buffer& rows) {
  const SearchOptions options = search_options_from(given);
  const Borrowed<Pair> pairs(rows);
  Contacts found = with_sets(
      first, second, [&](const auto& balls) { return contacts_of(balls, pairs.span(), options); },
      [&](const auto& one, const auto& other) {
        return contacts_between(one, other, pairs.span(), options);
      });
  return py::make_tuple(block_of(std::move(found.normal)), block_of(std::move(found.depth)),
                        block_of(std::move(found.point)), block_of(std::move(found.image)));
}

Block impacts_of(py::handle given, const py::tuple& columns, const py::buffer& rows, double duration) {
  const BorrowedBalls balls(columns);
  const Borrowed<Vec3> velocities(rows);
  return without_gil([&, options = search_options_from(given)] {
    return block_of(find_impacts(balls.view(), velocities.span(), duration, options));
  });
}

Block order_in_space(py::handle given, const py::tuple& columns) {
  const BorrowedBalls balls(columns);
  return without_gil(
      [&, options = search_options_from(given)] { return block_of(spatial_order(balls.view(), options)); });
}

bool update_list(NeighborList& list, const py::tuple& columns) {
  const BorrowedBalls balls(columns);
  return without_gil([&] { return list.update(balls.view()); });
}

}  // namespace

void bind_search(py::module_& module) {
  module.def("find_pairs", pairs_once);
  module.def("find_impacts", impacts_of);
  module.def("contacts_of", measure_pairs);
  module.def("digest", [](const py::buffer& rows) { return digest(Borrowed<Pair>(rows).span()); });
  module.def("spatial_order", order_in_space);
  py::class_<Detector>(module, "Detector")
      .def(py::init([](py::handle options) { return Detector(search_options_from(options)); }))
      .def("pairs", pairs_again)
      .def("count", count_pairs);
  py::class_<NeighborList>(module, "NeighborList")
      .def(py::init([](double skin, bool full, py::handle options) {
        return NeighborList({skin, full, search_options_from(options)});
      }))
      .def("update", update_list)
      .def("starts", [](const NeighborList& list) { return copy_of(list.starts()); })
      .def("rows", [](const NeighborList& list) { return copy_of(list.rows()); });
}

}  // namespace carom::python
