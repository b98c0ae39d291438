#include "arrays.hpp"
#include "carom/neighbor_list.hpp"
#include "options.hpp"

namespace carom::python {
namespace {

NeighborList make_list(py::handle search, double skin, bool full, double cutoff, bool by_larger, bool shifts,
                       bool offsets, bool distances) {
  return NeighborList({skin, full, search_options_from(search), cutoff,
                       by_larger ? Radii::larger : Radii::sum, shifts, offsets, distances});
}

bool update_list(NeighborList& list, const py::tuple& first, const std::optional<py::tuple>& second) {
  return with_sets(
      first, second, [&](const auto& balls) { return list.update(balls); },
      [&](const auto& one, const auto& other) { return list.update_between(one, other); });
}

py::tuple list_stats_of(const NeighborList& list) {
  const NeighborListStats& stats = list.stats();
  return py::make_tuple(stats.binned_balls, stats.pair_tests, stats.bin_seconds, stats.test_seconds,
                        stats.reduce_seconds, stats.threads, stats.busy_seconds, stats.idle_seconds,
                        stats.serial_seconds);
}

template <auto kMember>
Block held_part(const NeighborList& list) {
  return block_of((list.*kMember)(), list.hold());
}

}  // namespace

void bind_lists(py::module_& module) {
  py::class_<NeighborList>(module, "NeighborList")
      .def(py::init(&make_list))
      .def("update", update_list)
      .def("set_cell", [](NeighborList& list,
                          const py::buffer& edges) { list.set_cell(Borrowed<Cell>(edges).span().front()); })
      .def("size", &NeighborList::size)
      .def("skin", &NeighborList::skin)
      .def("stats", list_stats_of)
      .def("starts", held_part<&NeighborList::starts>)
      .def("rows", held_part<&NeighborList::rows>)
      .def("shifts", held_part<&NeighborList::shifts>)
      .def("offsets", held_part<&NeighborList::offsets>)
      .def("distances", held_part<&NeighborList::distances>);
}

}  // namespace carom::python
