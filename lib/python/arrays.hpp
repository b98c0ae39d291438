#pragma once

#include <pybind11/pybind11.h>

#include <memory>
#include <span>
#include <vector>

#include "carom/balls.hpp"
#include "carom/box_view.hpp"
#include "carom/results/answers.hpp"
#include "geometry/columns.hpp"

// Arrays cross as plain buffers, so the module works with any version of NumPy. The Python half of the
// package has given them the right types and shapes.
namespace carom::python {

namespace py = pybind11;

/// Bytes that NumPy can view, and that live as long as any view does.
struct Block {
  std::shared_ptr<const void> owner;
  void* data;
  std::size_t size;
};

template <class T>
Block block_of(std::vector<T> values) {
  values.reserve(1);  // NumPy takes no null pointer, even for no rows.
  auto owner = std::make_shared<std::vector<T>>(std::move(values));
  return {owner, owner->data(), owner->size() * sizeof(T)};
}

/// Of memory that `owner` keeps alive and unchanged.
template <class T>
Block block_of(std::span<const T> values, std::shared_ptr<const void> owner) {
  if (values.empty()) return block_of(std::vector<T>());
  return {std::move(owner), const_cast<T*>(values.data()), values.size_bytes()};
}

/// Keeps a contiguous array from being resized or freed.
template <class T>
class Borrowed {
 public:
  explicit Borrowed(py::handle array) : buffer_(array.cast<py::buffer>().request()) {}

  std::span<const T> span() const {
    return {static_cast<const T*>(buffer_.ptr),
            static_cast<std::size_t>(buffer_.size * buffer_.itemsize) / sizeof(T)};
  }
  std::vector<T> copy() const { return {span().begin(), span().end()}; }

 private:
  py::buffer_info buffer_;
};

/// The same for the columns of balls or of boxes: arrays of one dimension, float32 or float64, with any
/// strides. The groups and the masks may follow them.
template <class View>
class BorrowedView {
 public:
  explicit BorrowedView(const py::tuple& columns) {
    for (const py::handle column : columns) buffers_.push_back(column.cast<py::buffer>().request());
  }

  View view() const {
    const View shapes = [&]<std::size_t... k>(std::index_sequence<k...>) {
      return View(column(k)...);
    }(std::make_index_sequence<kColumns>());
    return buffers_.size() > kColumns ? shapes.with({bits(kColumns), bits(kColumns + 1)}) : shapes;
  }

 private:
  static constexpr std::size_t kColumns = std::same_as<View, BallView> ? 4 : 6;

  Column column(std::size_t k) const {
    const py::buffer_info& buffer = buffers_.at(k);
    const auto size = static_cast<std::size_t>(buffer.size);
    if (buffer.itemsize == sizeof(float))
      return {static_cast<const float*>(buffer.ptr), size, buffer.strides.at(0)};
    return {static_cast<const double*>(buffer.ptr), size, buffer.strides.at(0)};
  }

  std::span<const std::uint32_t> bits(std::size_t k) const {
    return {static_cast<const std::uint32_t*>(buffers_.at(k).ptr),
            static_cast<std::size_t>(buffers_[k].size)};
  }

  std::vector<py::buffer_info> buffers_;
};

using BorrowedBalls = BorrowedView<BallView>;

/// Calls `within` with one set, or `between` with two.
template <class View = BallView, class Within, class Between>
auto with_sets(const py::tuple& first, const std::optional<py::tuple>& second, const Within& within,
               const Between& between) {
  const BorrowedView<View> one(first);
  const std::optional<BorrowedView<View>> other(second);
  const py::gil_scoped_release release;
  return other ? between(one.view(), other->view()) : within(one.view());
}

inline py::dict columns_of(Balls balls) {
  py::dict columns;
  for_each_named_column(balls,
                        [&](const char* name, auto& column) { columns[name] = block_of(std::move(column)); });
  return columns;
}

inline Balls balls_from(const py::dict& columns) {
  Balls balls;
  for_each_named_column(balls, [&]<class T>(const char* name, std::vector<T>& column) {
    if (columns.contains(name)) column = Borrowed<T>(columns[name]).copy();
  });
  return balls;
}

using WithoutGil = py::call_guard<py::gil_scoped_release>;

template <class Work>
auto without_gil(const Work& work) {
  const py::gil_scoped_release release;
  return work();
}

/// Compressed rows: all items in one array, and where each query's start.
template <class Item>
py::tuple blocks_of(const Answers<Item>& answers) {
  const auto owner = std::make_shared<Answers<Item>>(answers);
  return py::make_tuple(block_of(owner->items(), owner), block_of(owner->starts(), owner));
}

template <class Item>
py::tuple blocks_of(const std::vector<std::vector<Item>>& answers) {
  std::vector<Item> items;
  std::vector<std::uint64_t> starts{0};
  for (const std::vector<Item>& answer : answers) {
    items.insert(items.end(), answer.begin(), answer.end());
    starts.push_back(items.size());
  }
  return py::make_tuple(block_of(std::move(items)), block_of(std::move(starts)));
}

template <class Query, class Ask>
py::tuple answer_all(const py::buffer& rows, const Ask& ask) {
  const Borrowed<Query> queries(rows);
  return blocks_of(without_gil([&] { return ask(queries.span()); }));
}

template <class Solids, class Path>
py::tuple all_hits(const Solids& solids, const py::buffer& rows) {
  return answer_all<Path>(rows, [&](auto paths) { return solids.all_hits(paths); });
}

/// A miss has an infinite time.
template <class Solids, class Path>
Block first_hits(const Solids& solids, const py::buffer& rows) {
  using SolidHit = typename decltype(solids.first_hit(Path{}))::value_type;
  const Borrowed<Path> paths(rows);
  return without_gil([&] {
    std::vector<SolidHit> hits;
    for (const auto& hit : solids.first_hit(paths.span()))
      hits.push_back(hit.value_or(SolidHit{.id = ~Id{0}, .time = HUGE_VAL}));
    return block_of(std::move(hits));
  });
}

void bind_bodies(py::module_& module);
void bind_lists(py::module_& module);
void bind_shapes(py::module_& module);
void bind_state(py::module_& module);
void bind_measurements(py::module_& module);
void bind_files(py::module_& module);
void bind_search(py::module_& module);
void bind_trees(py::module_& module);
void bind_world(py::module_& module);

}  // namespace carom::python
