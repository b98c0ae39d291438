#pragma once

#include "arrays.hpp"
#include "carom/bodies.hpp"

namespace carom::python {

/// From the four numbers of a ball, or the six of a box.
inline Part solid_from(py::handle numbers) {
  if (py::len(numbers) == 4) return Borrowed<Sphere>(numbers).span().front();
  return Borrowed<Box>(numbers).span().front();
}

inline Block numbers_of(const Part& solid) {
  return std::visit([](const auto& shape) { return block_of(std::vector{shape}); }, solid);
}

}  // namespace carom::python
