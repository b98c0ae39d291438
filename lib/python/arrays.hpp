#pragma once

#include <pybind11/pybind11.h>

#include <memory>
#include <span>
#include <vector>

#include "carom/balls.hpp"
#include "geometry/columns.hpp"

// Arrays cross as plain buffers, so the module works with any version of NumPy. The Python half of the
// package has given them the right types and shapes.
namespace carom::python {

namespace py = pybind11;

/// Bytes that NumPy can view, and that live as long as any view does.
struct Block {
  std::shared_ptr<void> owner;
  void* data;
  std::size_t size;
};

template <class T>
Block block_of(std::vector<T> values) {
  values.reserve(1);  // NumPy takes no null pointer, even for no rows.
  auto owner = std::make_shared<std::vector<T>>(std::move(values));
  return {owner, owner->data(), owner->size() * sizeof(T)};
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

/// The same for x, y, z and radius: four arrays of one dimension, float32 or float64, with any strides.
class BorrowedBalls {
 public:
  explicit BorrowedBalls(const py::tuple& columns) {
    for (const py::handle column : columns) buffers_.push_back(column.cast<py::buffer>().request());
  }

  BallView view() const { return {column(0), column(1), column(2), column(3)}; }

 private:
  Column column(std::size_t k) const {
    const py::buffer_info& buffer = buffers_.at(k);
    const auto size = static_cast<std::size_t>(buffer.size);
    if (buffer.itemsize == sizeof(float))
      return {static_cast<const float*>(buffer.ptr), size, buffer.strides.at(0)};
    return {static_cast<const double*>(buffer.ptr), size, buffer.strides.at(0)};
  }

  std::vector<py::buffer_info> buffers_;
};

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

void bind_files(py::module_& module);
void bind_search(py::module_& module);
void bind_octree(py::module_& module);
void bind_world(py::module_& module);

}  // namespace carom::python
