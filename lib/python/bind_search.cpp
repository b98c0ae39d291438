#include <pybind11/stl.h>

#include <optional>

#include "arrays.hpp"
#include "carom/contacts.hpp"
#include "carom/detector.hpp"
#include "io/settings.hpp"

namespace carom::python {
namespace {

/// Calls `search` with one set or two.
template <class Search>
auto search_sets(const py::tuple& first, const std::optional<py::tuple>& second, const Search& search) {
  const BorrowedBalls one(first);
  const std::optional<BorrowedBalls> other(second);
  return without_gil([&] { return other ? search(one.view(), other->view()) : search(one.view()); });
}

Block pairs_once(const std::string& options, const py::tuple& first, const std::optional<py::tuple>& second) {
  const SearchOptions search = io::search_options_from(options);
  return search_sets(first, second, [&](const auto&... sets) {
    if constexpr (sizeof...(sets) == 1) {
      return block_of(find_pairs(sets..., search));
    } else {
      return block_of(find_pairs_between(sets..., search));
    }
  });
}

Block pairs_again(Detector& detector, const py::tuple& first, const std::optional<py::tuple>& second) {
  return search_sets(first, second, [&](const auto&... sets) {
    const std::span<const Pair> pairs = detector.pairs(sets...);
    return block_of(std::vector(pairs.begin(), pairs.end()));
  });
}

std::uint64_t count_pairs(Detector& detector, const py::tuple& first,
                          const std::optional<py::tuple>& second) {
  return search_sets(first, second, [&](const auto&... sets) { return detector.count(sets...); });
}

py::tuple measure_pairs(const std::string& options, const py::tuple& columns, const py::buffer& rows) {
  const BorrowedBalls balls(columns);
  const Borrowed<Pair> pairs(rows);
  Contacts found =
      without_gil([&] { return contacts_of(balls.view(), pairs.span(), io::search_options_from(options)); });
  return py::make_tuple(block_of(std::move(found.normal)), block_of(std::move(found.depth)),
                        block_of(std::move(found.point)), block_of(std::move(found.image)));
}

}  // namespace

void bind_search(py::module_& module) {
  module.def("find_pairs", pairs_once);
  module.def("contacts_of", measure_pairs);
  py::class_<Detector>(module, "Detector")
      .def(py::init([](const std::string& options) { return Detector(io::search_options_from(options)); }))
      .def("pairs", pairs_again)
      .def("count", count_pairs);
}

}  // namespace carom::python
