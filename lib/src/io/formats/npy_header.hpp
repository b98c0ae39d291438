#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/stream/input_file.hpp"

namespace carom::io {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";
/// How a type's name starts if its bytes are in this machine's order.
inline constexpr char kNpyNativeOrder = std::endian::native == std::endian::little ? '<' : '>';

/// What comes before the numbers in NumPy's .npy format.
struct NpyHeader {
  std::string type;  ///< Such as "<f8".
  bool fortran_order = false;
  std::vector<std::uint64_t> shape;
};

/// Reads a header of version 1, 2 or 3, and leaves `file` at the first number.
NpyHeader read_npy_header(InputFile& file);

/// A native type such as "f8", as a header writes it.
std::string npy_type(std::string_view type);

/// The bytes before an array in C order. `shape` is what stands between its parentheses.
std::string npy_header_bytes(std::string_view type, std::string_view shape);

}  // namespace carom::io
