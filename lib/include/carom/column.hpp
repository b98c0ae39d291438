#pragma once

#include <concepts>
#include <cstddef>
#include <cstring>
#include <iterator>
#include <type_traits>

namespace carom {

namespace detail {
template <class T>
concept Real = std::same_as<std::remove_cvref_t<T>, float> || std::same_as<std::remove_cvref_t<T>, double>;
struct ColumnLayout;
}  // namespace detail

/// One number for each ball, borrowed from the caller as float or double, or one constant for all.
/// The memory must outlive every call that is given the column.
class Column {
 public:
  /// The same value in every row: one radius for all, or z = 0 for a flat scene.
  Column(double constant = 0) : constant_(constant) {}

  /// `size` numbers that lie `stride` bytes apart. The stride may be negative or unaligned.
  template <detail::Real T>
  Column(const T* first, std::size_t size, std::ptrdiff_t stride = sizeof(T))
      : first_(reinterpret_cast<const std::byte*>(first)),
        size_(size),
        stride_(stride),
        kind_(std::same_as<T, float> ? Kind::floats : Kind::doubles) {}

  /// A std::vector, std::array, std::span or C array, or an Eigen vector such as `matrix.col(0)`.
  template <class Numbers>
    requires requires(const Numbers& numbers) {
      { *std::data(numbers) } -> detail::Real;
    }
  Column(const Numbers& numbers) : Column(std::data(numbers), static_cast<std::size_t>(std::size(numbers))) {
    if constexpr (requires { numbers.innerStride(); }) stride_ *= numbers.innerStride();
  }

  /// One member of an array of the caller's structs: `Column(grains, &Grain::radius)`.
  template <class Structs, detail::Real T, class Struct>
  Column(const Structs& structs, T Struct::* member)
      : Column(std::empty(structs) ? nullptr : &(std::data(structs)->*member), std::size(structs),
               sizeof(*std::data(structs))) {}

  /// The number in `row`, widened to double.
  double operator[](std::size_t row) const {
    if (kind_ == Kind::constant) return constant_;
    return kind_ == Kind::doubles ? read<double>(row) : read<float>(row);
  }

  /// The number of rows; 0 for a constant.
  std::size_t size() const { return size_; }

 private:
  friend struct detail::ColumnLayout;
  enum class Kind : unsigned char { constant, floats, doubles };

  template <class T>
  T read(std::size_t row) const {
    T value;
    std::memcpy(&value, first_ + static_cast<std::ptrdiff_t>(row) * stride_, sizeof value);
    return value;
  }

  const std::byte* first_ = nullptr;
  std::size_t size_ = 0;
  std::ptrdiff_t stride_ = 0;
  double constant_ = 0;
  Kind kind_ = Kind::constant;
};

}  // namespace carom
