#include <pybind11/stl.h>

#include <optional>

#include "arrays.hpp"
#include "carom/contacts.hpp"
#include "carom/detector.hpp"
#include "carom/impacts.hpp"
#include "carom/neighbor_list.hpp"
#include "options.hpp"
#include "search/pair_search.hpp"

namespace carom::python {
namespace {

/// Calls `work` with the problem of one set or two.
template <class View, class Work>
auto with_problem(const py::tuple& first, const std::optional<py::tuple>& second, const Work& work) {
  return with_sets<View>(
      first, second, [&](const View& set) { return work(Problem<View>::within(set)); },
      [&](const View& one, const View& other) { return work(Problem<View>::between(one, other)); });
}

template <class View>
Block list_pairs(PairSearch& search, const py::tuple& first, const std::optional<py::tuple>& second) {
  return with_problem<View>(first, second,
                            [&](const auto& problem) { return block_of(search.owned_pairs(problem)); });
}

template <class View>
std::uint64_t count_pairs(PairSearch& search, const py::tuple& first,
                          const std::optional<py::tuple>& second) {
  return with_problem<View>(first, second, [&](const auto& problem) { return search.count(problem); });
}

template <class View>
void stream_pairs(PairSearch& search, const py::tuple& first, const std::optional<py::tuple>& second,
                  const py::function& receive) {
  const auto pass_on = [&](std::span<const Pair> pairs) {
    Block piece = block_of(std::vector(pairs.begin(), pairs.end()));
    const py::gil_scoped_acquire acquire;
    receive(std::move(piece));
  };
  with_problem<View>(first, second, [&](const auto& problem) { search.stream(problem, pass_on); });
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

}  // namespace

void bind_search(py::module_& module) {
  module.def("find_impacts", impacts_of);
  module.def("contacts_of", measure_pairs);
  module.def("digest", [](const py::buffer& rows) { return digest(Borrowed<Pair>(rows).span()); });
  module.def("spatial_order", order_in_space);
  py::class_<PairSearch>(module, "Detector")
      .def(py::init(
          [](py::handle options) { return std::make_unique<PairSearch>(search_options_from(options)); }))
      .def("pairs", list_pairs<BallView>)
      .def("count", count_pairs<BallView>)
      .def("stream", stream_pairs<BallView>)
      .def("box_pairs", list_pairs<BoxView>)
      .def("count_boxes", count_pairs<BoxView>)
      .def("stream_boxes", stream_pairs<BoxView>);
}

}  // namespace carom::python
