#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <ranges>
#include <string>

#include "carom/column.hpp"
#include "carom/error.hpp"
#include "carom/vec3.hpp"

namespace carom {

namespace detail {
/// An Eigen matrix, array, map, block or expression of floats or doubles.
template <class Matrix>
concept RealMatrix = Real<typename Matrix::Scalar> && requires(const Matrix& matrix) {
  typename Matrix::PlainObject;
  matrix.rows() + matrix.cols();
};
}  // namespace detail

/// A vector for each of some balls, borrowed for one call.
class Vec3Rows {
 public:
  Vec3Rows() = default;

  Vec3Rows(const Vec3* first, std::size_t size) : size_(size) {
    if (size > 0)
      columns_ = {Column(&first->x, size, sizeof(Vec3)), Column(&first->y, size, sizeof(Vec3)),
                  Column(&first->z, size, sizeof(Vec3))};
  }

  /// A std::vector, std::array, std::span or C array of Vec3.
  template <std::ranges::contiguous_range Vectors>
    requires std::same_as<std::ranges::range_value_t<Vectors>, Vec3>
  Vec3Rows(const Vectors& vectors) : Vec3Rows(std::ranges::data(vectors), std::ranges::size(vectors)) {}

  /// An Eigen matrix with a row of x, y, z for each ball; for a column each, pass `matrix.transpose()`.
  /// Throws Error for any other number of columns. An expression is evaluated first.
  template <detail::RealMatrix Matrix>
  Vec3Rows(const Matrix& matrix) : size_(static_cast<std::size_t>(matrix.rows())) {
    if (size_ == 0) return;
    if (matrix.cols() != 3)
      throw Error("a matrix of vectors needs 3 columns, not " + std::to_string(matrix.cols()) +
                  (size_ == 3 ? "; pass its transpose()" : ""));
    if constexpr (requires { matrix.data() + matrix.colStride(); }) {
      borrow(matrix, nullptr);
    } else {
      const auto kept = detail::keep(typename Matrix::PlainObject(matrix));
      borrow(*kept, kept);
    }
  }

  std::size_t size() const { return size_; }
  Vec3 operator[](std::size_t row) const { return {columns_[0][row], columns_[1][row], columns_[2][row]}; }

 private:
  template <class Matrix>
  void borrow(const Matrix& matrix, const std::shared_ptr<const void>& owner) {
    const auto stride = matrix.rowStride() * static_cast<std::ptrdiff_t>(sizeof *matrix.data());
    for (int axis = 0; axis < 3; ++axis)
      columns_[axis] = {Column(matrix.data() + axis * matrix.colStride(), size_, stride), owner};
  }

  std::array<Column, 3> columns_;
  std::size_t size_ = 0;
};

}  // namespace carom
